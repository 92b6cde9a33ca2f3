import { expect, test } from 'vitest';
import {
  catalogueCoverage,
  categoryEntropy,
  gini,
  intraListDiversity,
  novelty,
  slicesByClick,
  slicesByHistory,
  topKMetrics,
  withinSlice,
} from '../src';

test('metrics at k, worked by hand; an impression without a click counts in none', () => {
  const scores = [4, 3, 2, 1];
  const impressions = [
    [0, 1, 0, 1],
    [0, 0, 0, 1],
    [0, 0, 0, 0],
  ].map((labels) => ({ labels, scores }));
  expect(topKMetrics(impressions, 2)).toMatchObject({
    precision: (1 / 2 + 0) / 2,
    recall: (1 / 2 + 0) / 2,
    hitRate: 1 / 2,
    firstClickReciprocalRank: (1 / 2 + 1 / 4) / 2,
  });
  expect([...topKMetrics(impressions, 10).byImpression.precision]).toEqual([0.2, 0.1, NaN]);
  expect(() => topKMetrics(impressions, 0)).toThrow('k must be');
});

test('metrics beyond accuracy, worked by hand', () => {
  const lists = [[0, 1, 2], [0, 2], [0], []];
  // The cosines are 0 for (0, 1), 1 for (0, 2) and 0 for (1, 2).
  expect(
    intraListDiversity(lists, [
      [1, 0],
      [0, 3],
      [2, 0],
      [1, 1],
    ]),
  ).toBeCloseTo((2 / 3 + 0) / 2, 12);
  expect(categoryEntropy(lists, ['a', 'b', 'a', 'c'])).toBeCloseTo((Math.log2(3) - 2 / 3 + 0 + 0) / 3, 12);
  expect(categoryEntropy([[0, 1, 2]], ['a', 'b', undefined])).toBe(1);
  expect(catalogueCoverage(lists, 4)).toBe(3 / 4);
  // p is 4, 2, 1 and 1 eighths.
  expect(novelty(lists, [3, 1, 0, 0])).toBeCloseTo((2 + 2 + 1) / 3, 12);
  // The exposures 3, 1, 2 and 0 differ by 20 over all ordered pairs, and 2·n·Σx is 48.
  expect(gini(lists, 4)).toBeCloseTo(20 / 48, 12);
  expect(() => gini(lists, 2)).toThrow('An article must be a whole number from 0 to 1, not 2');
});

test('slices', () => {
  const byHistory = slicesByHistory([0, 1, 5, 6], [0, 5]);
  expect(Object.entries(byHistory).map(([name, slice]) => [name, Array.from(slice)])).toEqual([
    ['0', [1, 0, 0, 0]],
    ['1–5', [0, 1, 1, 0]],
    ['6+', [0, 0, 0, 1]],
  ]);
  const byClick = slicesByClick({ offsets: [0, 2, 4, 6], labels: [1, 0, 0, 1, 1, 1] }, [1, 0, 1, 0, 1, 0]);
  expect([...withinSlice([7, 8, 9], byClick.with)]).toEqual([7, NaN, 9]);
  expect([...withinSlice([7, 8, 9], byClick.without)]).toEqual([NaN, 8, 9]);
});
