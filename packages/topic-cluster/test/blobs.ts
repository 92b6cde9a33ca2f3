import { Random, toVectors } from '@newsloom/core';

/** Points around `count` centres, which are the same for every seed. Point i belongs to centre i mod count. */
export function blobs(rows, dimensions, count, { spread = 0.1, seed = 1 } = {}) {
  const [fixed, random] = [new Random(0), new Random(seed)];
  const centres = Array.from({ length: count }, () =>
    Array.from({ length: dimensions }, () => fixed.normal()),
  );
  const labels = Array.from({ length: rows }, (_, row) => row % count);
  const points = labels.map((label) => centres[label].map((value) => value + spread * random.normal()));
  return { points, labels, centres, vectors: toVectors(points, 'blobs') };
}
