import type { Vectors } from '@newsloom/core';
import { multiply, Workspace } from '@newsloom/kernels';

let workspace: Workspace | undefined;

/** A · B, or with the flags Aᵀ · B and A · Bᵀ. */
export function product(
  left: Vectors,
  right: Vectors,
  { transposeA = false, transposeB = false } = {},
): Vectors {
  workspace ??= new Workspace(1);
  const [rows, depth] = transposeA ? [left.dimensions, left.rows] : [left.rows, left.dimensions];
  const columns = transposeB ? right.rows : right.dimensions;
  if (rows * columns * depth === 0)
    return { rows, dimensions: columns, data: new Float32Array(rows * columns) };
  const [a, b, c] = [
    workspace.floats(left.data),
    workspace.floats(right.data),
    workspace.uninitialised(Float32Array, rows * columns),
  ];
  multiply(workspace, { a, b, c, rows, columns, depth, transposeA, transposeB });
  const data = c.slice();
  workspace.free(a, b, c);
  return { rows, dimensions: columns, data };
}

/** The dot product of each of the first `count` rows with each of the others. */
export function crossProducts({ rows, dimensions, data }: Vectors, count: number): Float32Array {
  const first = { rows: count, dimensions, data: data.subarray(0, count * dimensions) };
  const others = { rows: rows - count, dimensions, data: data.subarray(count * dimensions) };
  return product(first, others, { transposeB: true }).data;
}
