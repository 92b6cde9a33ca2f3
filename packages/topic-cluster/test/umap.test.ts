import { rowOf, toArrays, unitRows } from '@newsloom/core';
import { expect, test } from 'vitest';
import { distancesFrom, neighbourAgreement, sampleRows, trustworthiness } from '../../../tools/quality';
import { abortingAt, eventLoopTurns, fileWith } from '../../../tools/test-support';
import { Umap, umapJsReducer, umapReducer } from '../src';
import { fitCurve } from '../src/umap/forces';
import { blobs } from './blobs';

test("the curve's parameters are the published ones", () => {
  expect(fitCurve(0.1)).toEqual({ a: expect.closeTo(1.577, 2), b: expect.closeTo(0.895, 2) });
});

test('is as trustworthy as umap-js', async () => {
  const unit = unitRows(blobs(900, 12, 8, { spread: 0.6 }).vectors);
  const judge = async (reducer) =>
    trustworthiness((row) => distancesFrom(unit, row), await reducer(unit, {}), sampleRows(900, 300));
  expect(await judge(umapReducer())).toBeGreaterThan((await judge(umapJsReducer())) - 0.01);
});

test('a large input keeps its groups, alike on any thread count, and the event loop runs', async () => {
  const { vectors, labels } = blobs(6000, 20, 25, { spread: 0.4 });
  const { embedding } = await Umap.fit(vectors, { threads: 1, epochs: 100 });
  expect(
    neighbourAgreement((row) => distancesFrom(embedding, row), labels, sampleRows(6000, 199)),
  ).toBeGreaterThan(0.99);
  let other;
  expect(
    await eventLoopTurns(async () => (other = await Umap.fit(vectors, { threads: 3, epochs: 100 }))),
  ).toBeGreaterThan(1);
  expect(other.embedding.data.every((value, at) => value === embedding.data[at])).toBe(true);
});

test.each([500, 5000])(
  'transform puts new points among their kind, and moves none of %i fitted',
  async (rows) => {
    const { points, labels } = blobs(rows, 10, 5);
    const model = await Umap.fit(points, { epochs: 100 });
    const before = model.embedding.data.slice();
    const fresh = blobs(rows, 10, 5, { seed: 2 });
    const placed = await model.transform(fresh.points);
    const together = { rows: 2 * rows, dimensions: 2, data: Float32Array.from([...before, ...placed.data]) };
    const toFitted = (row) => distancesFrom(together, rows + row).subarray(0, rows);
    expect(neighbourAgreement(toFitted, labels, sampleRows(rows, 99))).toBe(1);
    expect(model.embedding.data).toEqual(before);

    const path = fileWith('model.bin');
    await model.save(path);
    const again = await (await Umap.load(path)).transform([fresh.points[7], points[3]]);
    expect(toArrays(again)).toEqual([[...rowOf(placed, 7)], [...rowOf(model.embedding, 3)]]);
  },
);

test.each([
  ['one point', [[1, 2]]],
  [
    'two points',
    [
      [1, 2],
      [3, 1],
    ],
  ],
  ['only copies', new Array(50).fill([1, 2])],
  [
    'zero and parallel vectors',
    [
      [0, 0],
      [1, 1],
      [2, 2],
      [3, 3],
      [1, 0],
    ],
  ],
])('%s get finite positions', async (_, points) => {
  for (const metric of ['euclidean', 'cosine']) {
    const model = await Umap.fit(points, { metric, dimensions: 3 });
    expect([...model.embedding.data, ...(await model.transform([[5, 5]])).data].map(Number.isFinite)).toEqual(
      new Array(3 * points.length + 3).fill(true),
    );
  }
});

test('copies share a position', async () => {
  const { points } = blobs(200, 4, 2);
  const { embedding } = await Umap.fit([...points, ...new Array(100).fill(points[5])]);
  expect(rowOf(embedding, 299)).toEqual(rowOf(embedding, 5));
});

test('bad input and aborting', async () => {
  await expect(Umap.fit([[1], [2, 3]])).rejects.toThrow('row 1 has 2 dimensions');
  await expect(Umap.fit([[1]], { neighbors: 5 })).rejects.toThrow('Did you mean "neighbours"?');
  await expect(Umap.fit(blobs(100, 2, 1).points, abortingAt(/layout/))).rejects.toThrow(/abort/);
});
