import {
  addScaled,
  listAt,
  listCount,
  rowOf,
  toArrays,
  zeroVectors,
  type Lists,
  type Vectors,
} from '@newsloom/core';
import { CholeskyDecomposition, EigenvalueDecomposition, inverse, Matrix } from 'ml-matrix';
import { product } from '../linear-algebra';

export const PROJECTED_DIMENSIONS = 64;

/** Σ wᵢ·(xᵢ − mean)(xᵢ − mean)ᵀ */
export function scatter(
  vectors: Vectors,
  weights: ArrayLike<number>,
  mean: Float32Array = new Float32Array(vectors.dimensions),
): Matrix {
  const scaled = zeroVectors(vectors.rows, vectors.dimensions);
  for (let row = 0; row < vectors.rows; row++) {
    addScaled(rowOf(scaled, row), rowOf(vectors, row), Math.sqrt(weights[row]));
    addScaled(rowOf(scaled, row), mean, -Math.sqrt(weights[row]));
  }
  const sums = new Matrix(toArrays(product(scaled, scaled, { transposeA: true })));
  // Rounding leaves it not quite symmetric.
  return sums.add(sums.transpose()).div(2);
}

/**
 * The directions in which readers differ, as columns. With B the covariance between readers' mean clicks and T that of all
 * clicks, they solve B·w = λ·(T + I·tr(T)/d)·w, and each is scaled by λ^¼. A reader weighs √clicks, and an article
 * popularity^−½. `histories` are rows of `inputs`, whose last column is 1 and here subtracts the mean.
 */
export function fitProjection(inputs: Vectors, histories: Lists): number[][] {
  const { rows, dimensions } = inputs;
  const readers = listCount(histories);
  const popularity = new Float64Array(rows);
  for (const article of histories.values) popularity[article]++;
  const [means, mean] = [zeroVectors(readers, dimensions), new Float32Array(dimensions)];
  const [readerWeights, articleWeights] = [new Float64Array(readers), new Float64Array(rows)];
  const total = readerWeights
    .map((_, reader) => Math.sqrt(listAt(histories, reader).length))
    .reduce((sum, weight) => sum + weight, 0);
  for (let reader = 0; reader < readers; reader++) {
    const clicks = listAt(histories, reader);
    const sum = clicks.reduce((sum, article) => sum + popularity[article] ** -0.5, 0);
    readerWeights[reader] = Math.sqrt(listAt(histories, reader).length) / total;
    for (const article of clicks) {
      const share = popularity[article] ** -0.5 / sum;
      addScaled(rowOf(means, reader), rowOf(inputs, article), share);
      articleWeights[article] += readerWeights[reader] * share;
    }
    addScaled(mean, rowOf(means, reader), readerWeights[reader]);
  }
  const [between, all] = [scatter(means, readerWeights, mean), scatter(inputs, articleWeights, mean)];
  const ridge = Matrix.eye(dimensions).mul(all.trace() / dimensions || 1);
  const whitening = inverse(new CholeskyDecomposition(all.add(ridge)).lowerTriangularMatrix);
  const whitened = whitening.mmul(between).mmul(whitening.transpose());
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(whitened, {
    assumeSymmetric: true,
  });
  // They come with the smallest eigenvalue first.
  return Array.from({ length: PROJECTED_DIMENSIONS }, (_, place) => {
    const index = dimensions - 1 - place;
    if (!(realEigenvalues[index] > 1e-9)) return new Array<number>(dimensions).fill(0);
    const direction = Matrix.rowVector(eigenvectorMatrix.getColumn(index))
      .mmul(whitening)
      .mul(realEigenvalues[index] ** 0.25)
      .to1DArray();
    return direction.with(
      -1,
      direction[dimensions - 1] - direction.reduce((sum, value, column) => sum + value * mean[column], 0),
    );
  });
}
