import { Random } from '@newsloom/core';
import { expect, test } from 'vitest';
import { holm, pooledAucByImpression, ReaderBootstrap } from '../src';

const WORLDS = 1000;

/** Readers with one to five impressions each. */
const readersOf = (count) =>
  Array.from({ length: count }, (_, reader) => new Array(1 + (reader % 5)).fill(reader)).flat();

/** A model whose true mean is `mean`. Most of its noise is the reader's. */
function model(readers, random, { mean = 0, seeds = 1, seedSpread = 0 } = {}) {
  const tastes = Array.from({ length: readers.at(-1) + 1 }, () => random.normal());
  const values = readers.map((reader) => mean + tastes[reader] + 0.5 * random.normal());
  return Array.from({ length: seeds }, () => seedSpread * random.normal()).map((luck) =>
    values.map((value) => value + luck),
  );
}

function shareOfWorlds(holds) {
  return (
    Array.from({ length: WORLDS }, (_, world) => holds(new Random(world))).filter(Boolean).length / WORLDS
  );
}

// With 1,000 worlds, a share near 0.05 has a standard error of 0.007.
test.each([
  ['20 readers', 20, {}],
  ['200 readers', 200, {}],
  ['more readers than groups', 2500, {}],
  ['3 seeds as noisy as the readers', 200, { seeds: 3, seedSpread: 0.14 }],
])('with %s, intervals cover and tests err as often as they say', (_, count, options) => {
  const readers = readersOf(count);
  const bootstrap = new ReaderBootstrap(readers, { resamples: count > 1000 ? 400 : 2000 });
  const coverage = shareOfWorlds((random) => {
    const { low, high } = bootstrap.interval(model(readers, random, options));
    return low < 0 && high > 0;
  });
  const falsePositives = shareOfWorlds(
    (random) =>
      bootstrap.difference(model(readers, random, options), model(readers, random, options)).pValue < 0.05,
  );
  expect(Math.abs(coverage - 0.95)).toBeLessThan(0.025);
  expect(Math.abs(falsePositives - 0.05)).toBeLessThan(0.025);
});

test('resampling impressions instead would cover too seldom', () => {
  const readers = readersOf(100);
  const naive = new ReaderBootstrap([...readers.keys()], { resamples: 400 });
  expect(
    shareOfWorlds(
      (random) =>
        naive.difference(
          model(readers, random),
          readers.map(() => 0),
        ).pValue < 0.05,
    ),
  ).toBeGreaterThan(0.2);
});

test("among ten equal models, Holm's correction keeps any false finding rare, and a real gap is still found", () => {
  const readers = readersOf(100);
  const bootstrap = new ReaderBootstrap(readers, { resamples: 400 });
  const findings = (random, mean) => {
    const [first, ...others] = Array.from({ length: 10 }, (_, at) =>
      model(readers, random, { mean: at === 1 ? mean : 0 }),
    );
    return holm(others.map((other) => bootstrap.difference(first, other).pValue)).map((p) => p < 0.05);
  };
  const any = shareOfWorlds((random) => findings(random, 0).includes(true));
  expect(any).toBeLessThan(0.065);
  expect(shareOfWorlds((random) => findings(random, 0.8)[0])).toBeGreaterThan(0.9);
});

test('an interval covers the pooled AUC', () => {
  const readers = readersOf(100);
  const bootstrap = new ReaderBootstrap(readers);
  const labels = [1, 0, 0];
  const coverage = shareOfWorlds((random) => {
    const impressions = readers.map(() => ({
      labels,
      scores: labels.map((label) => label + random.normal()),
    }));
    const { low, high } = bootstrap.interval(pooledAucByImpression(impressions));
    // Φ(1 / √2)
    return low < 0.76025 && high > 0.76025;
  });
  expect(Math.abs(coverage - 0.95)).toBeLessThan(0.025);
});

test("Holm's correction, worked by hand", () => {
  expect(holm([0.04, 0.01, NaN, 0.03, 0.9])).toEqual([0.09, 0.04, NaN, 0.09, 0.9]);
});

test('equal models do not differ, and one reader gives no interval', () => {
  const values = [0.1, 0.5, NaN, 0.9];
  expect(new ReaderBootstrap(['a', 'b', 'b', 'c']).difference(values, values)).toEqual({
    mean: 0,
    low: 0,
    high: 0,
    pValue: 1,
  });
  expect(new ReaderBootstrap([1, 1, 1, 1]).interval(values)).toEqual({ mean: 0.5, low: NaN, high: NaN });
  expect(() => new ReaderBootstrap([1, 2]).interval(values)).toThrow('4 values for 2 impressions');
});
