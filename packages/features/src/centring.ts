import { addScaled, isZero, meanRows, normalise, rowOf, toLists, type Vectors } from '@newsloom/core';

/** The mean of the named rows, without the zero ones, which stand for "nothing known". */
export function meanOfKnown(vectors: Vectors, rows: Int32Array): Float32Array {
  return meanRows(vectors, toLists([rows.filter((row) => !isZero(rowOf(vectors, row)))])).data;
}

/** In place: subtracts `mean` from each row that is not zero, and scales it to length 1. */
export function centreRows(vectors: Vectors, mean: Float32Array): void {
  for (let row = 0; row < vectors.rows; row++) {
    const values = rowOf(vectors, row);
    if (isZero(values)) continue;
    addScaled(values, mean, -1);
    normalise(values);
  }
}
