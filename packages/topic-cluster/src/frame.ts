import { addScaled, breathe, rowOf, type Vectors } from '@newsloom/core';
import type { PaddedRows, Workspace } from '@newsloom/kernels';

/** A shift and a scale that bring data near the origin, where float32 squares neither cancel nor overflow. */
export interface Frame {
  origin: Float32Array;
  scale: number;
}

export function frameOf(vectors: Vectors): Frame {
  const mean = new Float64Array(vectors.dimensions);
  for (let row = 0; row < vectors.rows; row++) addScaled(mean, rowOf(vectors, row), 1 / vectors.rows);
  let largest = 0;
  for (let index = 0; index < vectors.data.length; index++)
    largest = Math.max(largest, Math.abs(vectors.data[index]));
  // A power of two changes no ratio of distances.
  return { origin: Float32Array.from(mean), scale: largest > 0 ? 2 ** -Math.ceil(Math.log2(largest)) : 1 };
}

export async function loadInFrame(
  workspace: Workspace,
  vectors: Vectors,
  { origin, scale }: Frame,
  multiple: number,
  spareColumns: number = 0,
): Promise<PaddedRows> {
  const { rows, dimensions, data } = vectors;
  const padded = workspace.paddedRows({ rows, dimensions: dimensions + spareColumns }, multiple);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < dimensions; column++) {
      padded.data[row * padded.stride + column] = (data[row * dimensions + column] - origin[column]) * scale;
    }
    if (row % 4096 === 4095) await breathe();
  }
  return padded;
}
