import { multiply } from '@newsloom/kernels';
import { backend_util, util, type BatchMatMulAttrs } from '@tensorflow/tfjs-core';
import type { Kernel, Kernels } from './kernel';

const batchMatMul: Kernel<BatchMatMulAttrs> = (backend, { a, b }, { transposeA, transposeB }) => {
  if (a.dtype !== 'float32' || a.shape.length < 2 || b.shape.length < 2) return undefined;
  const [rows, depth] = transposeA ? a.shape.slice(-2).reverse() : a.shape.slice(-2);
  const [otherDepth, columns] = transposeB ? b.shape.slice(-2).reverse() : b.shape.slice(-2);
  const batchShape = backend_util.assertAndGetBroadcastShape(a.shape.slice(0, -2), b.shape.slice(0, -2));
  const [batch, batchA, batchB] = [batchShape, a.shape.slice(0, -2), b.shape.slice(0, -2)].map(
    util.sizeFromShape,
  );
  // The stock kernel words the error for unequal depths, and broadcasts along some batch axes only.
  if (depth !== otherDepth || (batchA !== batch && batchA !== 1) || (batchB !== batch && batchB !== 1))
    return undefined;
  const result = backend.allocate([...batchShape, rows, columns], 'float32');
  const isOneProduct = batchB === 1 && !transposeA;
  multiply(backend.workspace, {
    ...{ columns, depth, transposeA, transposeB },
    a: backend.valuesOf(a),
    b: backend.valuesOf(b),
    c: result.values,
    rows: isOneProduct ? batch * rows : rows,
    batch: isOneProduct ? 1 : batch,
    shareA: batchA === 1,
    shareB: batchB === 1,
  });
  return result;
};

export const MATMUL_KERNELS: Kernels = { BatchMatMul: batchMatMul };
