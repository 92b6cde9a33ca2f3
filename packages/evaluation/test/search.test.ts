import { expect, test } from 'vitest';
import { searchSchema, trialsOf } from '../src/search';

test('random trials stay in their ranges, repeat with the seed, and cross the grid', () => {
  const random = { rate: { min: 1e-4, max: 1, log: true }, hops: { min: 1, max: 3, integer: true } };
  const search = searchSchema.parse({ grid: { loss: ['a', 'b'] }, random, trials: 200 });
  const trials = trialsOf(search);
  expect(trials).toEqual(trialsOf(search));
  expect(new Set(trials.map(({ hops, loss }) => loss + hops))).toEqual(
    new Set(['a1', 'a2', 'a3', 'b1', 'b2', 'b3']),
  );
  expect(trials.every(({ rate }) => rate >= 1e-4 && rate <= 1)).toBe(true);
  expect(Math.abs(trials.filter(({ rate }) => rate < 0.01).length / trials.length - 0.5)).toBeLessThan(0.12);
  expect(() => trialsOf({ ...search, trials: 1000 })).toThrow('the limit is 1000');
});
