import { exactRow, forEachRow, zeroVectors, type Vectors, type VectorsInput } from '@newsloom/core';

/** A shift and a scale that bring data near the origin, where float32 keeps its detail and its squares do not overflow. */
export interface Frame {
  origin: Float32Array;
  scale: number;
}

const ROWS_FOR_ORIGIN = 31;

/** The origin is the median of a few rows, so that an outlier cannot pull it away from the rest. */
export function frameOf({ rows, dimensions, data }: Vectors): Frame {
  const origin = new Float32Array(dimensions).map((_, column) => {
    const sample = Float32Array.from(
      { length: ROWS_FOR_ORIGIN },
      (_, step) => data[Math.floor((step * rows) / ROWS_FOR_ORIGIN) * dimensions + column],
    );
    return sample.sort()[ROWS_FOR_ORIGIN >> 1];
  });
  let largest = 0;
  for (let row = 0; row < rows; row++) {
    // The second term stands for the spread that rounding to float32 may have hidden.
    for (let column = 0; column < dimensions; column++)
      largest = Math.max(
        largest,
        Math.abs(data[row * dimensions + column] - origin[column]) + 1e-7 * Math.abs(origin[column]),
      );
  }
  // A power of two changes no ratio of distances.
  return { origin, scale: largest > 0 ? 2 ** -Math.ceil(Math.log2(largest)) : 1 };
}

/** Shifts before rounding to float32, so that coordinates such as timestamps keep their differences. */
export async function inFrame(
  input: VectorsInput,
  { rows, dimensions }: Vectors,
  { origin, scale }: Frame,
): Promise<Vectors> {
  const framed = zeroVectors(rows, dimensions);
  await forEachRow(rows, (row) => {
    const values = exactRow(input, row);
    for (let column = 0; column < dimensions; column++)
      framed.data[row * dimensions + column] = (values[column] - origin[column]) * scale;
  });
  return framed;
}
