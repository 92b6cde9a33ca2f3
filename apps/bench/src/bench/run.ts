import { withoutLabels, type Controls, type Impressions } from '@newsloom/core';
import type { Split } from '@newsloom/datasets';
import { auc, balancedAccuracy, fitCalibration, logLoss, meanAuc, rankingMetrics } from '@newsloom/metrics';
import { createRecommender, type ModelOptions, type NeuralSettings } from '@newsloom/recommender';
import type { Variant } from './variants';

export type TestMetrics = Record<
  'auc' | 'mrr' | 'ndcg5' | 'ndcg10' | 'pooledAuc' | 'acc' | 'logLoss',
  number
>;

/** One model with one seed, as results.json has it. */
export interface Run {
  model: string;
  seed: number;
  test: TestMetrics;
  validation: { auc: number; curve?: number[] };
  seconds: { features: number; fit: number; score: number };
  notes: string[];
  settings?: NeuralSettings;
}

function outcomesOf(
  { candidates: { offsets }, labels }: Impressions,
  scores: Float32Array,
): { offsets: Int32Array; labels: Uint8Array; scores: Float32Array } {
  return { offsets, labels, scores };
}

/** The model sees the training and validation labels, and never the test's. */
export async function runVariant(
  { name, model, settings }: Variant,
  split: Split,
  options: ModelOptions,
  controls: Controls,
): Promise<{ run: Run; ranks: Int32Array }> {
  const { catalogue, train, validation, test, fittable } = split;
  const { seed } = options;
  const recommender = createRecommender(model, { ...options, ...settings });
  try {
    const report = await recommender.fit({ catalogue, train, validation, fittable }, controls);
    const validationScores = await recommender.score(withoutLabels(validation), controls);
    const began = performance.now();
    const scores = await recommender.score(withoutLabels(test), controls);
    const seconds = {
      features: report.featureSeconds,
      fit: report.fitSeconds,
      score: (performance.now() - began) / 1000,
    };

    const { ranks, ...ranking } = rankingMetrics(outcomesOf(test, scores), { seed });
    const calibrated = (balanced: boolean): Float64Array =>
      fitCalibration(validation.labels, validationScores, { balanced })(scores);
    const run: Run = {
      model: name,
      seed,
      test: {
        ...ranking,
        pooledAuc: auc(test.labels, scores),
        acc: balancedAccuracy(test.labels, calibrated(true), { seed }),
        logLoss: logLoss(test.labels, calibrated(false)),
      },
      validation: { auc: meanAuc(outcomesOf(validation, validationScores)), curve: report.validationCurve },
      seconds,
      notes: report.notes,
      settings,
    };
    return { run, ranks };
  } finally {
    recommender.dispose?.();
  }
}
