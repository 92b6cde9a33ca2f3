import { addScaled, dot, range, rowOf, selectRows, type Vectors } from '@newsloom/core';

/** Top2Vec's reduction: the smallest topic joins the one most like it, weighted by size, until `count` are left. */
export function mergeCentroids(given: Vectors, givenSizes: Int32Array, count: number): Vectors {
  const centroids = { ...given, data: given.data.slice() };
  const sizes = Array.from(givenSizes);
  const left = Array.from(range(given.rows));
  const lengthOf = (topic: number): number =>
    Math.sqrt(dot(rowOf(centroids, topic), rowOf(centroids, topic))) || 1;
  const lengths = left.map(lengthOf);
  const indexOfBest = (score: (topic: number) => number): number => {
    const scores = left.map(score);
    return scores.reduce((best, value, index) => (value > scores[best] ? index : best), 0);
  };
  while (left.length > count) {
    const [smallest] = left.splice(
      indexOfBest((topic) => -sizes[topic]),
      1,
    );
    const absorbed = rowOf(centroids, smallest);
    const target = left[indexOfBest((topic) => dot(absorbed, rowOf(centroids, topic)) / lengths[topic])];
    const share = sizes[smallest] / (sizes[smallest] + sizes[target] || 1);
    const merged = rowOf(centroids, target);
    addScaled(merged, merged, -share);
    addScaled(merged, absorbed, share);
    sizes[target] += sizes[smallest];
    lengths[target] = lengthOf(target);
  }
  return selectRows(centroids, left);
}
