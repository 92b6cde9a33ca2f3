import {
  InputError,
  isInputError,
  outcomesOf,
  withoutLabels,
  type Controls,
  type Impressions,
  type Recommender,
} from '@newsloom/core';
import type { Split } from '@newsloom/datasets';
import { auc, balancedAccuracy, fitCalibration, logLoss, meanAuc, rankingMetrics } from '@newsloom/metrics';
import { createRecommender, type ModelOptions } from '@newsloom/recommender';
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
  /** The mean training loss of each epoch. */
  losses?: number[];
  fitted?: Record<string, unknown>;
  /** The share of the test candidates that the model had anything to say about, where it can tell. */
  coverage?: number;
  seconds: { features: number; fit: number; score: number };
  notes: string[];
  settings?: Variant['settings'];
}

export interface Outcome {
  run: Run;
  ranks: Int32Array;
}

function create({ model, settings, parts }: Variant, options?: ModelOptions): Recommender {
  return createRecommender(model, { ...options, ...settings, parts });
}

/** Refuses a model whose input the data lacks, before any is trained. An optional one is left out with a note. */
export async function runnable(
  variants: Variant[],
  { catalogue, train, validation, fittable }: Split,
): Promise<{ kept: Variant[]; notes: string[] }> {
  const kept: Variant[] = [];
  const leftOut = new Map<string, string[]>();
  for (const variant of variants) {
    const recommender = create(variant);
    try {
      await recommender.check?.({ catalogue, train, validation, fittable });
      kept.push(variant);
    } catch (error) {
      if (!isInputError(error)) throw error;
      if (!variant.isOptional) throw new InputError(`${variant.name}: ${error.message}`);
      leftOut.set(error.message, [...(leftOut.get(error.message) ?? []), variant.name]);
    } finally {
      recommender.dispose?.();
    }
  }
  return {
    kept,
    notes: Array.from(
      leftOut,
      ([reason, names]) => `${names.join(', ')} ${names.length > 1 ? 'are' : 'is'} left out. ${reason}`,
    ),
  };
}

/** A model may be a user's own, so what it gives is checked. */
async function scoresOf(
  name: string,
  recommender: Recommender,
  log: Impressions,
  controls: Controls,
): Promise<{ scores: Float32Array; coverage?: number }> {
  const requests = withoutLabels(log);
  const detail = await recommender.scoreInDetail?.(requests, controls);
  const scores = detail?.scores ?? (await recommender.score(requests, controls));
  if (scores?.length !== log.labels.length || !scores.every(Number.isFinite))
    throw new InputError(`${name} must give a finite score for each of ${log.labels.length} candidates.`);
  return { scores, coverage: detail && detail.hasOpinion.reduce((sum, has) => sum + has, 0) / scores.length };
}

/** The model sees the training and validation labels, and never the test's. */
export async function runVariant(
  variant: Variant,
  split: Split,
  options: ModelOptions,
  controls: Controls,
): Promise<Outcome> {
  const { catalogue, train, validation, test, fittable } = split;
  const { seed } = options;
  const { name, settings } = variant;
  const recommender = create(variant, options);
  try {
    const fitBegan = performance.now();
    const report = await recommender.fit({ catalogue, train, validation, fittable }, controls);
    const {
      featureSeconds = 0,
      fitSeconds = (performance.now() - fitBegan) / 1000,
      notes = [],
    } = report ?? {};
    const { scores: validationScores } = await scoresOf(name, recommender, validation, controls);
    const began = performance.now();
    const { scores, coverage } = await scoresOf(name, recommender, test, controls);
    const seconds = {
      features: featureSeconds,
      fit: fitSeconds,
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
      validation: { auc: meanAuc(outcomesOf(validation, validationScores)), curve: report?.validationCurve },
      losses: report?.lossCurve,
      fitted: report?.fitted,
      coverage,
      seconds,
      notes,
      settings,
    };
    return { run, ranks };
  } finally {
    recommender.dispose?.();
  }
}
