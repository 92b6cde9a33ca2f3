import {
  backend_util,
  slice_util,
  util,
  type ConcatAttrs,
  type DataType,
  type FillAttrs,
  type GatherV2Attrs,
  type PackAttrs,
  type PadV2Attrs,
  type SliceAttrs,
  type SplitVAttrs,
  type TensorInfo,
  type TileAttrs,
  type TransposeAttrs,
  type UnpackAttrs,
} from '@tensorflow/tfjs-core';
import { isNumeric, type Allocated, type SimdBackend, type Values } from '../backend';
import { ELEMENTS_PER_CHUNK, stridesOf } from '../walker';
import type { Kernel, Kernels } from './kernel';

function addressAt(values: Values, strides: number[], position: number[]): number {
  return position.reduce((address, index, axis) => address + 4 * index * strides[axis], values.byteOffset);
}

function filled(backend: SimdBackend, shape: number[], dtype: DataType, value: number): Allocated {
  const result = backend.allocate(shape, dtype);
  if (result.values.length > 0) result.values[0] = value;
  backend.walker.copy([result.values.length], result.values, [0], result.values);
  return result;
}

function cut(backend: SimdBackend, x: TensorInfo, begin: number[], shape: number[]): Allocated {
  const strides = stridesOf(x.shape);
  const result = backend.allocate(shape, x.dtype);
  backend.walker.copy(shape, addressAt(backend.valuesOf(x), strides, begin), strides, result.values);
  return result;
}

function paste(backend: SimdBackend, x: TensorInfo, begin: number[], target: Allocated): void {
  const strides = stridesOf(target.shape);
  backend.walker.copy(
    x.shape,
    backend.valuesOf(x),
    stridesOf(x.shape),
    addressAt(target.values, strides, begin),
    strides,
  );
}

function cutAlong(backend: SimdBackend, x: TensorInfo, axis: number, sizes: number[]): Allocated[] {
  const begin = x.shape.map(() => 0);
  return sizes.map((size) => {
    const piece = cut(backend, x, begin, x.shape.with(axis, size));
    begin[axis] += size;
    return piece;
  });
}

function joinAlong(backend: SimdBackend, pieces: TensorInfo[], givenAxis: number): TensorInfo | undefined {
  const { dtype, shape } = pieces[0];
  if (!isNumeric(dtype) || pieces.some((piece) => piece.dtype !== dtype)) return undefined;
  const [axis] = util.parseAxisParam(givenAxis, shape);
  const shapes = pieces.map((piece) => piece.shape);
  backend_util.assertParamsConsistent(shapes, axis);
  const result = backend.allocate(backend_util.computeOutShape(shapes, axis), dtype);
  const begin = shape.map(() => 0);
  for (const piece of pieces) {
    paste(backend, piece, begin, result);
    begin[axis] += piece.shape[axis];
  }
  return result;
}

const concat: Kernel<ConcatAttrs, TensorInfo[]> = (backend, pieces, { axis }) =>
  joinAlong(backend, pieces, axis);

const pack: Kernel<PackAttrs, TensorInfo[]> = (backend, pieces, { axis }) =>
  axis < 0
    ? undefined
    : joinAlong(
        backend,
        pieces.map(({ dataId, dtype, shape }) => ({ dataId, dtype, shape: shape.toSpliced(axis, 0, 1) })),
        axis,
      );

const split: Kernel<SplitVAttrs> = (backend, { x }, attributes) => {
  if (!isNumeric(x.dtype)) return undefined;
  const [axis] = util.parseAxisParam(attributes.axis, x.shape);
  return cutAlong(backend, x, axis, backend_util.prepareSplitSize(x, attributes.numOrSizeSplits, axis));
};

const unpack: Kernel<UnpackAttrs> = (backend, { value }, attributes) => {
  if (!isNumeric(value.dtype)) return undefined;
  const [axis] = util.parseAxisParam(attributes.axis, value.shape);
  const pieces = cutAlong(backend, value, axis, new Array<number>(value.shape[axis]).fill(1));
  return pieces.map((piece) => ({ ...piece, shape: value.shape.toSpliced(axis, 1) }));
};

const slice: Kernel<SliceAttrs> = (backend, { x }, attributes) => {
  if (!isNumeric(x.dtype)) return undefined;
  const [begin, size] = slice_util.parseSliceParams(x, attributes.begin, attributes.size);
  slice_util.assertParamsValid(x, begin, size);
  return begin.some((index) => index < 0) ? undefined : cut(backend, x, begin, size);
};

const pad: Kernel<PadV2Attrs> = (backend, { x }, { paddings, constantValue }) => {
  if (!isNumeric(x.dtype) || paddings.length !== x.shape.length || paddings.flat().some((size) => size < 0))
    return undefined;
  const result = filled(
    backend,
    paddings.map(([before, after], axis) => before + x.shape[axis] + after),
    x.dtype,
    constantValue,
  );
  paste(
    backend,
    x,
    paddings.map(([before]) => before),
    result,
  );
  return result;
};

const transpose: Kernel<TransposeAttrs> = (backend, { x }, { perm }) => {
  if (!isNumeric(x.dtype)) return undefined;
  const strides = stridesOf(x.shape);
  const result = backend.allocate(
    perm.map((axis) => x.shape[axis]),
    x.dtype,
  );
  backend.walker.copy(
    result.shape,
    backend.valuesOf(x),
    perm.map((axis) => strides[axis]),
    result.values,
  );
  return result;
};

const tile: Kernel<TileAttrs> = (backend, { x }, { reps }) => {
  if (!isNumeric(x.dtype)) return undefined;
  const result = backend.allocate(
    x.shape.map((size, axis) => size * reps[axis]),
    x.dtype,
  );
  // Each axis becomes two: the repetition, which does not move in the source, and the axis itself.
  const shape = x.shape.flatMap((size, axis) => [reps[axis], size]);
  backend.walker.copy(
    shape,
    backend.valuesOf(x),
    stridesOf(x.shape).flatMap((stride) => [0, stride]),
    result.values,
  );
  return result;
};

const gather: Kernel<GatherV2Attrs> = (backend, { x, indices }, { axis, batchDims }) => {
  if (!isNumeric(x.dtype) || axis !== 0 || batchDims) return undefined;
  const rows = backend.valuesOf(indices);
  for (let index = 0; index < rows.length; index++)
    if (rows[index] < 0 || rows[index] >= x.shape[0]) return undefined;
  const width = util.sizeFromShape(x.shape.slice(1));
  const result = backend.allocate([...indices.shape, ...x.shape.slice(1)], x.dtype);
  const work = { count: rows.length, grain: Math.ceil(ELEMENTS_PER_CHUNK / (width + 1)) };
  backend.workspace.run('gatherRows', work, backend.valuesOf(x), rows, width, result.values);
  return result;
};

const fill: Kernel<FillAttrs> = (backend, _, { shape, value, dtype = 'float32' }) =>
  typeof value === 'number' && isNumeric(dtype) ? filled(backend, shape, dtype, value) : undefined;

function constantLike(value: number): Kernel {
  return (backend, { x }) => (isNumeric(x.dtype) ? filled(backend, x.shape, x.dtype, value) : undefined);
}

export const MOVEMENT_KERNELS: Kernels = {
  Concat: concat,
  Pack: pack,
  SplitV: split,
  Unpack: unpack,
  Slice: slice,
  PadV2: pad,
  Transpose: transpose,
  Tile: tile,
  GatherV2: gather,
  Fill: fill,
  ZerosLike: constantLike(0),
  OnesLike: constantLike(1),
};
