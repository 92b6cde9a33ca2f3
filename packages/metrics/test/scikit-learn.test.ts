import { expect, test } from 'vitest';
import {
  auc,
  calibrationError,
  logLoss,
  meanAuc,
  meanAveragePrecision,
  pooledAucByImpression,
  rankingMetrics,
  topKMetrics,
} from '../src';
// Written by tools/peers/metric-reference.py.
import { expected, impressions, tied } from './scikit-learn.json';

test('every metric that scikit-learn has agrees with it to 1e-9', () => {
  const withTies = impressions.map(({ labels }, at) => ({ labels, scores: tied[at] }));
  const [labels, scores] = ['labels', 'scores'].map((key) => impressions.flatMap((one) => one[key]));
  const [ranking, top] = [rankingMetrics(impressions), topKMetrics(impressions, 2)];
  const verdicts = impressions.map((one) => ({
    ...one,
    scores: one.scores.map((score) => Number(score > 0.5)),
  }));
  expect({
    auc: ranking.auc,
    aucWithTies: meanAuc(withTies),
    ndcg5: ranking.ndcg5,
    ndcg10: ranking.ndcg10,
    map: meanAveragePrecision(impressions),
    mapWithTies: meanAveragePrecision(withTies),
    precision2: top.precision,
    recall2: top.recall,
    pooledAuc: auc(labels, scores),
    logLoss: logLoss(labels, scores),
    calibrationError: calibrationError(labels, scores, { bins: 4 }),
    balancedAccuracy: pooledAucByImpression(verdicts).reduce((sum, value) => sum + value) / verdicts.length,
  }).toEqual(
    Object.fromEntries(Object.entries(expected).map(([name, value]) => [name, expect.closeTo(value, 9)])),
  );
});
