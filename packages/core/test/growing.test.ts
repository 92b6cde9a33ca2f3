import { expect, test } from 'vitest';
import {
  listAt,
  listCount,
  Random,
  setLists,
  setRows,
  toArrays,
  toLists,
  toVectors,
  topIndices,
} from '../src';

test('tables that are changed in place equal plain arrays with the same changes', () => {
  const random = new Random(1);
  const someList = (length = random.below(4)) => Array.from({ length }, () => random.below(100));
  const sparse = (rows) => ({
    ...toLists(rows),
    weights: Float32Array.from(rows.flat()),
    surfaceForms: rows.flat().map(String),
  });
  const [plainLists, plainRows] = [[someList()], [someList(2)]];
  const [lists, vectors] = [sparse(plainLists), toVectors(plainRows, '')];
  const buffers = new Set();
  for (let step = 0; step < 300; step++) {
    const rows = Int32Array.from(new Set([plainLists.length, random.below(plainLists.length + 2)]));
    setLists(lists, sparse(Array.from(rows, (row) => (plainLists[row] = someList()))), rows);
    setRows(
      vectors,
      toVectors(
        Array.from(rows, (row) => (plainRows[row] = someList(2))),
        '',
      ),
      rows,
    );
    buffers.add(vectors.data.buffer);
  }
  expect(Array.from({ length: listCount(lists) }, (_, row) => [...listAt(lists, row)])).toEqual(plainLists);
  expect([[...lists.weights], lists.surfaceForms.map(Number), toArrays(vectors)]).toEqual([
    plainLists.flat(),
    plainLists.flat(),
    plainRows,
  ]);
  // Memory grows by a factor, so it is copied a logarithmic number of times.
  expect(buffers.size).toBeLessThan(15);
});

test('topIndices agrees with a full sort, under any order of ties', () => {
  const random = new Random(2);
  const scores = Array.from({ length: 200 }, () => random.below(5));
  const laterFirst = (left, right) => right - left;
  const sorted = [...scores.keys()].sort(
    (left, right) => scores[right] - scores[left] || laterFirst(left, right),
  );
  for (const count of [1, 7, 60, 300])
    expect(topIndices(scores, count, undefined, laterFirst)).toEqual(sorted.slice(0, count));
});
