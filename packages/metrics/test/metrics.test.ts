import { Random } from '@newsloom/core';
import { expect, test } from 'vitest';
import { auc, balancedAccuracy, fitCalibration, logLoss, meanAuc, mrr, ndcg, rankingMetrics } from '../src';

test('values worked by hand', () => {
  const [labels, scores] = [
    [1, 0, 0, 1],
    [0.9, 0.8, 0.7, 0.6],
  ];
  expect(auc(labels, scores)).toBe(0.5);
  expect(auc([1, 0, 0], [2, 2, 1])).toBe(0.75);
  expect(mrr(labels, scores)).toBe(0.625);
  expect(ndcg(labels, scores, 5)).toBeCloseTo((1 + 1 / Math.log2(5)) / (1 + 1 / Math.log2(3)), 12);
  expect(ndcg(labels, scores, 1)).toBe(1);
  expect(logLoss([1, 0], [0.5, 0.75])).toBeCloseTo(1.5 * Math.LN2, 12);
  expect(balancedAccuracy([1, 1, 0, 0, 0, 0], [0.9, 0.2, 0.1, 0.1, 0.1, 0.1])).toBe(0.75);
});

test('short and long impressions match the definitions', () => {
  const random = new Random(1);
  for (const length of [5, 40, 300]) {
    const labels = Array.from({ length }, (_, at) => (at < 2 ? at : Number(random.next() < 0.3)));
    const scores = labels.map((label) => random.below(12) + label);
    const [clicks, others] = [1, 0].map((label) => scores.filter((_, at) => labels[at] === label));
    const credits = clicks.flatMap((click) => others.map((other) => (Math.sign(click - other) + 1) / 2));
    expect(auc(labels, scores)).toBeCloseTo(
      credits.reduce((sum, credit) => sum + credit) / credits.length,
      12,
    );

    const metrics = rankingMetrics([{ labels, scores }]);
    const order = [...labels.keys()].sort((a, b) => metrics.ranks[a] - metrics.ranks[b]);
    expect(order.map((at) => metrics.ranks[at])).toEqual(labels.map((_, at) => at + 1));
    expect(order.map((at) => scores[at])).toEqual(scores.toSorted((a, b) => b - a));
    const dcg = (ranked) =>
      ranked.slice(0, 10).reduce((sum, label, at) => sum + (2 ** label - 1) / Math.log2(at + 2), 0);
    expect(metrics.ndcg10).toBeCloseTo(
      dcg(order.map((at) => labels[at])) / dcg(labels.toSorted((a, b) => b - a)),
      12,
    );
  }
});

test('position does not break ties, and the seed does', () => {
  const impressions = Array.from({ length: 4000 }, () => ({ labels: [1, 0, 0, 0], scores: [0, 0, 0, 0] }));
  expect(rankingMetrics(impressions).auc).toBeCloseTo(0.5, 1.5);
  expect(rankingMetrics(impressions).ranks).toEqual(rankingMetrics(impressions).ranks);
  expect(rankingMetrics(impressions, { seed: 2 }).ranks).not.toEqual(rankingMetrics(impressions).ranks);
});

test('an impression counts only where a metric is defined', () => {
  const impressions = [
    { labels: [0, 1], scores: [2, 1] },
    { labels: [0, 0], scores: [1, 2] },
    { labels: [1], scores: [1] },
  ];
  expect(meanAuc(impressions)).toBe(0);
  expect(rankingMetrics(impressions).mrr).toBe(0.75);
});

test('calibration recovers a logistic law', () => {
  const random = new Random(1);
  const scores = Array.from({ length: 50_000 }, () => 100 + 10 * random.normal());
  const law = (score) => 1 / (1 + Math.exp(2 - (score - 100) / 10));
  const labels = scores.map((score) => Number(random.next() < law(score)));
  expect([...fitCalibration(labels, scores)([90, 120])]).toEqual(
    [90, 120].map((score) => expect.closeTo(law(score), 1.5)),
  );
});

test('equal scores calibrate to the click rate, or to a half when balanced', () => {
  const [labels, scores] = [
    [1, 0, 0, 0],
    [0.1, 0.1, 0.1, 0.1],
  ];
  expect(fitCalibration(labels, scores)([7])[0]).toBeCloseTo(0.25, 4);
  expect(fitCalibration(labels, scores, { balanced: true })([7])[0]).toBeCloseTo(0.5, 4);
});

test('bad input is named', () => {
  expect(() => auc([1, 0], [1])).toThrow('2 labels for 1 scores');
  expect(() => auc([1, 2], [1, 0])).toThrow('Label 1 must be 0 or 1');
  expect(() => auc([1, 0], [NaN, 0])).toThrow('Score 0');
  expect(() => logLoss([1], [3])).toThrow('fitCalibration');
  expect(() => meanAuc({ offsets: [0, 1], labels: [1, 0], scores: [1, 0] })).toThrow('offsets');
});

test('a mistaken option is named', () => {
  const impressions = [{ labels: [1, 0], scores: [1, 0] }];
  expect(() => rankingMetrics(impressions, { sead: 2 })).toThrow('Did you mean "seed"?');
  expect(() => rankingMetrics(impressions, { seed: 0.5 })).toThrow('seed is 0.5');
});
