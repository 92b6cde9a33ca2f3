import { Binary } from '@newsloom/kernels';
import {
  backend_util,
  util,
  type SoftmaxAttrs,
  type TensorInfo,
  type UnsortedSegmentSumAttrs,
} from '@tensorflow/tfjs-core';
import type { Allocated, SimdBackend } from '../backend';
import { ELEMENTS_PER_CHUNK } from '../walker';
import type { Kernel, Kernels } from './kernel';

interface ReductionAttributes {
  axis?: number | number[];
  /** Max's name for `axis`. */
  reductionIndices?: number | number[];
  keepDims: boolean;
}

/** Reduces each run of neighbouring axes in turn, the last run first. */
function reduceAxes(backend: SimdBackend, x: TensorInfo, axes: number[], maximum: boolean): Allocated {
  let first = axes.length - 1;
  while (first > 0 && axes[first - 1] === axes[first] - 1) first--;
  const [start, end] = [axes[first], axes[axes.length - 1] + 1];
  const count = util.sizeFromShape(x.shape.slice(start, end));
  const inner = util.sizeFromShape(x.shape.slice(end));
  const result = backend.allocate(x.shape.toSpliced(start, end - start), 'float32');
  const work = {
    count: result.values.length,
    grain: Math.max(inner > 1 ? 64 : 1, Math.ceil(ELEMENTS_PER_CHUNK / count)),
  };
  backend.workspace.run('reduce', work, maximum, backend.valuesOf(x), count, inner, result.values);
  if (first === 0) return result;
  const rest = reduceAxes(backend, result, axes.slice(0, first), maximum);
  backend.disposeData(result.dataId);
  return rest;
}

function reduction(kind: 'sum' | 'mean' | 'max'): Kernel<ReductionAttributes> {
  return (backend, { x }, { axis, reductionIndices, keepDims }) => {
    const axes = [...new Set(util.parseAxisParam((axis ?? reductionIndices) as number[], x.shape))].sort(
      (left, right) => left - right,
    );
    const size = util.sizeFromShape(x.shape);
    if (x.dtype !== 'float32' || axes.length === 0 || size === 0) return undefined;
    const result = reduceAxes(backend, x, axes, kind === 'max');
    if (kind === 'mean') {
      const { values } = result;
      const count = backend.workspace.floats([size / values.length]);
      backend.walker.combine(Binary.Divide, [values.length], values, [1], count, [0], values);
      backend.workspace.free(count);
    }
    return keepDims ? { ...result, shape: backend_util.expandShapeToKeepDim(result.shape, axes) } : result;
  };
}

const softmax: Kernel<SoftmaxAttrs> = (backend, { logits }) => {
  // The op has already refused any axis but the last.
  const width = logits.shape[logits.shape.length - 1];
  if (!width) return undefined;
  const result = backend.allocate(logits.shape, 'float32');
  const work = { count: result.values.length / width, grain: Math.ceil(ELEMENTS_PER_CHUNK / (4 * width)) };
  backend.workspace.run('softmax', work, backend.valuesOf(logits), width, result.values);
  return result;
};

const sumSegments: Kernel<UnsortedSegmentSumAttrs> = (backend, { x, segmentIds }, { numSegments }) => {
  if (x.dtype !== 'float32' || segmentIds.shape.length !== 1 || segmentIds.shape[0] !== x.shape[0])
    return undefined;
  const { workspace } = backend;
  const width = util.sizeFromShape(x.shape.slice(1));
  const result = backend.allocate([numSegments, ...x.shape.slice(1)], 'float32');
  // Each task reads all the ids, so there is one for each thread.
  const tasks = (x.shape[0] + numSegments) * width > 2 * ELEMENTS_PER_CHUNK ? workspace.threads : 1;
  const work = { count: numSegments, grain: Math.ceil(numSegments / tasks) || 1 };
  workspace.run(
    'sumSegments',
    work,
    backend.valuesOf(x),
    backend.valuesOf(segmentIds),
    x.shape[0],
    width,
    result.values,
  );
  return result;
};

export const REDUCTION_KERNELS: Kernels = {
  Sum: reduction('sum'),
  Mean: reduction('mean'),
  Max: reduction('max'),
  Softmax: softmax,
  UnsortedSegmentSum: sumSegments,
};
