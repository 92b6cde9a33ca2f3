import { Binary, Unary } from '@newsloom/kernels';
import { backend_util, type CastAttrs, type StepAttrs, type TensorInfo } from '@tensorflow/tfjs-core';
import type { SimdBackend } from '../backend';
import { ELEMENTS_PER_CHUNK, stridesOf } from '../walker';
import type { Kernel, Kernels } from './kernel';

/** An operand's strides over the result's axes; 0 where it is repeated. */
function broadcastStrides(shape: number[], rank: number): number[] {
  const padded = [...new Array<number>(rank - shape.length).fill(1), ...shape];
  return stridesOf(padded).map((stride, axis) => (padded[axis] === 1 ? 0 : stride));
}

function binary(operation: Binary): Kernel {
  return (backend, { a, b }) => {
    if (a.dtype !== 'float32' || b.dtype !== 'float32') return undefined;
    const shape = backend_util.assertAndGetBroadcastShape(a.shape, b.shape);
    const result = backend.allocate(shape, 'float32');
    const [left, right] = [a, b].map((operand) => broadcastStrides(operand.shape, shape.length));
    backend.walker.combine(
      operation,
      shape,
      backend.valuesOf(a),
      left,
      backend.valuesOf(b),
      right,
      result.values,
    );
    return result;
  };
}

function map(backend: SimdBackend, operation: Unary, x: TensorInfo): TensorInfo {
  const result = backend.allocate(x.shape, 'float32');
  const work = { count: Math.ceil(result.values.length / 4), grain: ELEMENTS_PER_CHUNK / 4 };
  backend.workspace.run('unary', work, operation, backend.valuesOf(x), result.values);
  return result;
}

function unary(operation: Unary): Kernel {
  return (backend, { x }) => (x.dtype === 'float32' ? map(backend, operation, x) : undefined);
}

const step: Kernel<StepAttrs> = (backend, { x }, { alpha }) =>
  x.dtype === 'float32' && alpha === 0 ? map(backend, Unary.Step, x) : undefined;

const cast: Kernel<CastAttrs> = (backend, { x }, { dtype }) => {
  if (x.dtype === 'int32' && dtype === 'float32') return map(backend, Unary.IntToFloat, x);
  if (x.dtype !== dtype) return undefined;
  backend.incRef(x.dataId);
  return { dataId: x.dataId, shape: x.shape, dtype };
};

export const ELEMENTWISE_KERNELS: Kernels = {
  Add: binary(Binary.Add),
  Sub: binary(Binary.Subtract),
  Multiply: binary(Binary.Multiply),
  RealDiv: binary(Binary.Divide),
  Maximum: binary(Binary.Maximum),
  Minimum: binary(Binary.Minimum),
  Relu: unary(Unary.Relu),
  Sigmoid: unary(Unary.Sigmoid),
  Tanh: unary(Unary.Tanh),
  Exp: unary(Unary.Exp),
  Log: unary(Unary.Log),
  Softplus: unary(Unary.Softplus),
  Neg: unary(Unary.Negate),
  Abs: unary(Unary.Abs),
  Square: unary(Unary.Square),
  Sqrt: unary(Unary.Sqrt),
  Rsqrt: unary(Unary.Rsqrt),
  Step: step,
  Cast: cast,
};
