import { Workspace } from '@newsloom/kernels';
import { Matrix } from 'ml-matrix';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { adjustedRandIndex, distancesFrom } from '../../../tools/quality';
import { abortingAt, fileWith, lacksRealData, REAL_DATA } from '../../../tools/test-support';
import { Hdbscan } from '../src';
import { buildKdTree } from '../src/hdbscan/kd-tree';
import { spanningTree } from '../src/hdbscan/spanning-tree';
import { blobs } from './blobs';

test.skipIf(lacksRealData)("agrees with scikit-learn on hdbscan's sample data", async () => {
  const rows = readFileSync(join(REAL_DATA, 'clustering/clusterable-data.csv'), 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(',').map(Number));
  const { labels, clusterCount } = await Hdbscan.fit(rows.map((row) => row.slice(0, 2)));
  expect(clusterCount).toBe(6);
  expect(
    adjustedRandIndex(
      labels,
      rows.map((row) => row[2]),
    ),
  ).toBeGreaterThanOrEqual(0.99);
});

test.each([1, 2, 5, 11])(
  "the spanning tree weighs as much as Prim's, in %i dimensions",
  async (dimensions) => {
    const { vectors } = blobs(700, dimensions, 5, { spread: 0.4 });
    const distances = Array.from({ length: 700 }, (_, row) => distancesFrom(vectors, row));
    const cores = distances.map((row) => row.toSorted()[3]);
    const reach = new Map(cores.map((_, point) => [point, point === 0 ? 0 : Infinity]));
    let total = 0;
    while (reach.size > 0) {
      const [point, weight] = [...reach].reduce((best, entry) => (entry[1] < best[1] ? entry : best));
      reach.delete(point);
      total += Math.sqrt(weight);
      for (const [other, known] of reach)
        reach.set(other, Math.min(known, Math.max(cores[point], cores[other], distances[point][other])));
    }
    const tree = await buildKdTree(new Workspace(2), vectors, {});
    const { weights } = await spanningTree(tree, 5, {});
    expect(weights.reduce((sum, weight) => sum + Math.sqrt(weight), 0) / total).toBeCloseTo(1, 5);
  },
);

test('labels and probabilities, worked by hand', async () => {
  const { labels, probabilities } = await Hdbscan.fit([[0], [1], [3], [20], [21], [22], [100]], {
    minClusterSize: 3,
    minSamples: 1,
  });
  expect(adjustedRandIndex(labels, [0, 0, 0, 1, 1, 1, -1])).toBe(1);
  expect([labels[6], ...probabilities]).toEqual([-1, 1, 1, 1, 1, 1, 1, 0]);
  const wider = await Hdbscan.fit([[0], [1], [2], [6], [40], [41], [42]], {
    minClusterSize: 3,
    minSamples: 1,
  });
  expect(wider.probabilities[3]).toBeCloseTo(0.25, 5);
});

test('new points join their cluster, and far ones are noise, also after saving', async () => {
  const { points, labels, centres } = blobs(900, 3, 3, { spread: 0.03 });
  const [model, path] = [await Hdbscan.fit(new Matrix(points)), fileWith('model.bin')];
  expect(adjustedRandIndex(model.labels, labels)).toBe(1);
  await model.save(path);
  const predicted = await (await Hdbscan.load(path)).predict([...centres, [50, 50, 50]]);
  expect([...predicted.labels]).toEqual([...model.labels.subarray(0, 3), -1]);
  expect([...predicted.probabilities].map(Math.round)).toEqual([1, 1, 1, 0]);
});

test('the result depends on neither the thread count nor the origin and unit', async () => {
  const { points } = blobs(20_000, 4, 30, { spread: 0.25 });
  const [one, three] = [await Hdbscan.fit(points, { threads: 1 }), await Hdbscan.fit(points, { threads: 3 })];
  expect(three.labels.every((label, point) => label === one.labels[point])).toBe(true);
  for (const move of [(value) => value * 1e25, (value) => value + 1.7e9]) {
    expect(
      adjustedRandIndex((await Hdbscan.fit(points.map((point) => point.map(move)))).labels, one.labels),
    ).toBeGreaterThan(0.99);
  }
});

test('duplicates and tiny inputs', async () => {
  const copies = await Hdbscan.fit(Array.from({ length: 30_000 }, (_, index) => [index % 3, 0]));
  expect([copies.clusterCount, copies.probabilities.every((probability) => probability === 1)]).toEqual([
    3,
    true,
  ]);
  for (const count of [1, 2, 20])
    expect([...(await Hdbscan.fit(blobs(count, 2, 1).points)).labels]).toEqual(new Array(count).fill(-1));
});

test('a cluster above the size limit gives way to those within it', async () => {
  const line = (start) => Array.from({ length: 10 }, (_, step) => [start + step]);
  const points = [0, 10.5, 1000].flatMap(line);
  const counts = [undefined, 15].map(
    async (maxClusterSize) =>
      (await Hdbscan.fit(points, { minClusterSize: 6, minSamples: 1, maxClusterSize })).clusterCount,
  );
  expect(await Promise.all(counts)).toEqual([2, 3]);
});

test('bad input and aborting', async () => {
  await expect(Hdbscan.fit([])).rejects.toThrow('empty');
  await expect(Hdbscan.fit([[NaN]])).rejects.toThrow('row 0, column 0 is NaN');
  await expect((await Hdbscan.fit([[1, 2]])).predict([[1]])).rejects.toThrow(
    'expected 2 dimensions, found 1',
  );
  await expect(Hdbscan.fit(blobs(100, 2, 1).points, abortingAt(/Spanning/))).rejects.toThrow(/abort/);
});

test('30 copies of one point leave the other probabilities of their cluster about as they were', async () => {
  const { points } = blobs(400, 2, 2);
  const before = await Hdbscan.fit(points);
  const after = await Hdbscan.fit([...points, ...new Array(30).fill(points[0])]);
  const meanOf = ({ probabilities }) =>
    points.reduce((sum, _, row) => sum + probabilities[row] / points.length, 0);
  expect([after.clusterCount, after.probabilities[400]]).toEqual([2, 1]);
  expect(meanOf(after)).toBeGreaterThan(0.8 * meanOf(before));
});

test('one clean blob is noise, or with allowSingleCluster one cluster', async () => {
  const { points } = blobs(100, 2, 1);
  expect(new Set((await Hdbscan.fit(points)).labels)).toEqual(new Set([-1]));
  expect(new Set((await Hdbscan.fit(points, { allowSingleCluster: true })).labels)).toEqual(new Set([0]));
  expect((await Hdbscan.fit(blobs(200, 2, 2).points, { allowSingleCluster: true })).clusterCount).toBe(2);
});

test('maxClusterSize may not be below minClusterSize', async () => {
  await expect(Hdbscan.fit([[1]], { maxClusterSize: 14 })).rejects.toThrow(
    'maxClusterSize is 14. Expected at least minClusterSize, 15.',
  );
});
