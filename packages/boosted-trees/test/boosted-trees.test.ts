import { Random, toArrays } from '@newsloom/core';
import { describe, expect, test } from 'vitest';
import { fileWith } from '../../../tools/test-support';
import { BoostedTrees } from '../src';

const near = (values, digits = 4) => Array.from(values, (value) => expect.closeTo(value, digits));
const ONE = { trees: 1, leaves: 2, learningRate: 1, minLeafRows: 1 };
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Lists of up to 40 rows, with few distinct values, some missing, and grades that depend on two features together. */
function sample(seed, lists = 60) {
  const random = new Random(seed);
  const offsets = [0];
  for (let list = 0; list < lists; list++) offsets.push(offsets[list] + random.below(41));
  const features = Array.from({ length: offsets.at(-1) }, () =>
    Array.from({ length: 5 }, () => (random.below(8) ? random.below(30) : NaN)),
  );
  const labels = features.map(([a, b]) =>
    Math.max(0, Math.min(3, Math.floor((a > 15 ? b || 35 : 5) / 12 + random.normal() - 1))),
  );
  return { features, labels, offsets };
}

/** The same algorithm on plain arrays, trying every split of the raw values. */
function plainScores(
  { features, labels, offsets },
  { objective, trees, leaves, learningRate, minLeafRows, l2 },
) {
  const rate = sum(labels) / labels.length;
  const scores = labels.map(() => (objective === 'logistic' ? Math.log(rate / (1 - rate)) : 0));
  for (let tree = 0; tree < trees; tree++) {
    const p = scores.map((score) => 1 / (1 + Math.exp(-score)));
    const [g, h] =
      objective === 'logistic'
        ? [p.map((value, row) => value - labels[row]), p.map((value) => value * (1 - value))]
        : [p.map(() => 0), p.map(() => 0)];
    for (let list = 0; objective === 'lambdarank' && list < offsets.length - 1; list++) {
      const rows = [...scores.keys()]
        .slice(offsets[list], offsets[list + 1])
        .sort((a, b) => scores[b] - scores[a]);
      const ideal = sum(
        rows
          .map((row) => labels[row])
          .sort((a, b) => b - a)
          .slice(0, 30)
          .map((label, rank) => (2 ** label - 1) / Math.log2(2 + rank)),
      );
      let total = 0;
      for (const [i, a] of rows.entries())
        for (const [j, b] of rows.entries()) {
          if (labels[a] <= labels[b] || Math.min(i, j) >= 30) continue;
          let delta =
            ((2 ** labels[a] - 2 ** labels[b]) * Math.abs(1 / Math.log2(2 + i) - 1 / Math.log2(2 + j))) /
            ideal;
          if (scores[rows[0]] !== scores[rows.at(-1)]) delta /= 0.01 + Math.abs(scores[a] - scores[b]);
          const rho = 1 / (1 + Math.exp(scores[a] - scores[b]));
          g[a] -= rho * delta;
          g[b] += rho * delta;
          for (const row of [a, b]) h[row] += rho * (1 - rho) * delta;
          total += 2 * rho * delta;
        }
      if (total > 0)
        for (const row of rows) for (const column of [g, h]) column[row] *= Math.log2(1 + total) / total;
    }
    const sums = (rows) => [g, h].map((column) => sum(rows.map((row) => column[row])));
    const worth = (rows) => sums(rows)[0] ** 2 / (sums(rows)[1] + l2);
    const groups = [[...scores.keys()]];
    while (groups.length < leaves) {
      let best = { gain: 0 };
      for (const [index, rows] of groups.entries())
        for (let split = 0; split < 5 * 30 * 2; split++) {
          const [feature, threshold, missingLeft] = [split % 5, Math.floor(split / 5) % 30, split >= 150];
          const stays = (row) =>
            Number.isNaN(features[row][feature]) ? missingLeft : features[row][feature] <= threshold;
          const sides = [rows.filter(stays), rows.filter((row) => !stays(row))];
          const gain = sum(sides.map(worth)) - worth(rows);
          if (sides.every(({ length }) => length >= minLeafRows) && gain > best.gain)
            best = { gain, index, sides };
        }
      groups.splice(best.index, 1, ...best.sides);
    }
    for (const rows of groups) {
      const [first, second] = sums(rows);
      for (const row of rows) scores[row] -= (learningRate * first) / (second + l2);
    }
  }
  return scores;
}

test('one logistic split, by hand', async () => {
  // p = 1/2, so g = ±1/2 and h = 1/4. Each side has G = ±1 and H = 1/2, and with l2 = 1/2 its value is ∓1.
  const trees = await BoostedTrees.fit(
    { features: [[1], [2], [3], [4]], labels: [0, 0, 1, 1] },
    { ...ONE, l2: 0.5 },
  );
  expect([...trees.predict([[2.4], [2.6], [-Infinity], [Infinity]])]).toEqual(near([-1, 1, -1, 1]));
  expect([...trees.importances]).toEqual(near([2]));
});

test('one pair, by hand', async () => {
  // ρ = 1/2, so g = ∓Δ/2 and h = Δ/4, and a leaf's value is ±2 whatever Δ is.
  const trees = await BoostedTrees.fit({ features: [[0], [1]], labels: [0, 1], offsets: [0, 2] }, ONE);
  expect([...trees.predict([[0], [1]])]).toEqual(near([-2, 2]));
});

test.each([0, 1])('missing values go the way of their labels: %i', async (label) => {
  const trees = await BoostedTrees.fit(
    { features: [[1], [2], [3], [4], [NaN], [NaN]], labels: [0, 0, 1, 1, label, label] },
    ONE,
  );
  const [missing, ...known] = trees.predict([[NaN], [1], [4]]);
  expect([missing, known[0] < known[1]]).toEqual([known[label], true]);
});

describe.each(['lambdarank', 'logistic'])('%s', (objective) => {
  const dataOf = (seed, lists) => {
    const data = sample(seed, lists);
    return objective === 'logistic'
      ? { ...data, labels: data.labels.map((label) => Math.min(1, label)) }
      : data;
  };
  const options = { objective, trees: 4, leaves: 6, learningRate: 0.3, minLeafRows: 25, l2: 1 };

  test('agrees with an exhaustive search on plain arrays', async () => {
    const data = dataOf(1);
    expect([...(await BoostedTrees.fit(data, options)).predict(data.features)]).toEqual(
      near(plainScores(data, options), 3),
    );
  });

  test('is the same on any number of threads, and after saving', async () => {
    const data = dataOf(2, 3000);
    const [one, three] = await Array.fromAsync([1, 3], (threads) =>
      BoostedTrees.fit(data, { ...options, trees: 30, featureFraction: 0.6, threads }),
    );
    expect(three.snapshot()).toEqual(one.snapshot());
    const path = fileWith('trees');
    await one.save(path);
    expect((await BoostedTrees.load(path)).predict(data.features, { threads: 2 })).toEqual(
      one.predict(data.features),
    );
  });

  test('contributions add up to the score, start from the mean score, and favour the features that matter', async () => {
    const data = dataOf(3, 300);
    const trees = await BoostedTrees.fit(data, { ...options, trees: 10, leaves: 200, minLeafRows: 10 });
    const [scores, rows] = [trees.predict(data.features), toArrays(trees.contributions(data.features))];
    expect(rows.map(sum)).toEqual(near(scores));
    expect(rows[0][5]).toBeCloseTo(sum(scores) / scores.length, 4);
    const sizes = [0, 1, 2, 3, 4].map((feature) => sum(rows.map((row) => Math.abs(row[feature]))));
    expect(Math.min(sizes[0], sizes[1])).toBeGreaterThan(Math.max(...sizes.slice(2)));
  });

  test('stops early, and keeps the trees up to the best validation metric', async () => {
    const [data, validation] = [dataOf(4), dataOf(5)];
    const trees = await BoostedTrees.fit(data, {
      objective,
      trees: 500,
      minLeafRows: 2,
      validation,
      patience: 7,
    });
    const curve = [...trees.validationCurve];
    const best = objective === 'logistic' ? Math.min(...curve) : Math.max(...curve);
    expect([trees.treeCount, curve.length]).toEqual([curve.indexOf(best) + 1, curve.indexOf(best) + 8]);
    const longer = await BoostedTrees.fit(data, {
      objective,
      minLeafRows: 2,
      validation,
      patience: 7,
      trees: 500,
      minTrees: curve.length + 5,
    });
    expect(longer.treeCount).toBeGreaterThanOrEqual(curve.length + 5);
    const { labels, offsets } = validation;
    const scores = trees.predict(validation.features);
    const dcg = (rows) =>
      sum(rows.slice(0, 10).map((row, rank) => (2 ** labels[row] - 1) / Math.log2(2 + rank)));
    const figures =
      objective === 'logistic'
        ? labels.map((label, row) => Math.log1p(Math.exp(label ? -scores[row] : scores[row])))
        : offsets
            .slice(1)
            .map((end, list) => {
              const by = (keys) =>
                dcg([...labels.keys()].slice(offsets[list], end).sort((a, b) => keys[b] - keys[a]));
              return by(scores) / by(labels);
            })
            .filter(Number.isFinite);
    expect(best).toBeCloseTo(sum(figures) / figures.length, 4);
  });

  test.each([
    ['one row', [[1]], [1]],
    [
      'constant and missing columns',
      [
        [1, NaN],
        [1, NaN],
      ],
      [0, 1],
    ],
    ['no click', [[1], [2]], [0, 0]],
  ])('gives equal, finite scores for %s', async (_, features, labels) => {
    const trees = await BoostedTrees.fit(
      { features, labels, offsets: [0, labels.length] },
      { objective, minLeafRows: 1 },
    );
    const scores = [...trees.predict(features)];
    expect([
      new Set(scores).size,
      Number.isFinite(scores[0]),
      trees.predict([]).length,
      trees.contributions([]).rows,
    ]).toEqual([1, true, 0, 0]);
  });
});

test('a rare value beside a very common one gets a bin of its own', async () => {
  const features = Array.from({ length: 5000 }, (_, row) => [row < 4000 ? 0 : row < 4990 ? row : -row]);
  const trees = await BoostedTrees.fit(
    { features, labels: features.map(([value]) => Number(value < 0)) },
    ONE,
  );
  const [negative, zero, positive] = trees.predict([[-4995], [0], [4500]]);
  expect([negative > zero, zero]).toEqual([true, positive]);
});

test.each([
  [{ labels: [0] }, {}, 'there are 1 for 2 rows'],
  [{ labels: [0, 2] }, {}, 'row 1 has 2'],
  [{ offsets: [0, 1] }, {}, 'rise from 0 to 2'],
  [{}, { objective: 'lambdarank' }, 'lambdarank needs'],
  [{}, { leafs: 3 }, 'Did you mean "leaves"?'],
  [{}, { validation: { features: [[1, 2]], labels: [0] } }, 'expected 1 features in a row, found 2'],
])('a mistake is named (%#)', async (data, options, message) => {
  await expect(BoostedTrees.fit({ features: [[1], [2]], labels: [0, 1], ...data }, options)).rejects.toThrow(
    message,
  );
});

test('can be aborted', async () => {
  const controller = new AbortController();
  const onProgress = ({ done }) => done === 3 && controller.abort();
  await expect(BoostedTrees.fit(sample(1), { signal: controller.signal, onProgress })).rejects.toMatchObject({
    name: 'AbortError',
  });
});
