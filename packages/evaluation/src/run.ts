import {
  InputError,
  isInputError,
  outcomesOf,
  type Controls,
  type Dataset,
  type Impressions,
  type Lists,
  type TrainingData,
} from '@newsloom/core';
import type { Split } from '@newsloom/datasets';
import {
  auc,
  balancedAccuracy,
  calibrationError,
  fitCalibration,
  logLoss,
  meanAuc,
  pooledAucByImpression,
} from '@newsloom/metrics';
import { createRecommender, Model, scoreLogs, type ModelOptions } from '@newsloom/models';
import { fitPipeline, onLoggedLists, replayLogs, stagesOf } from '@newsloom/recommender';
import { sketchTopics, type TopicSketch } from './topic-sketch';
import { measureRanks, type RankMetric } from './measure';
import { medianHours, scoreVisits } from './replay';
import type { Variant } from './variants';

export const SCORE_METRICS = {
  pooledAuc: 'Pooled AUC',
  acc: 'ACC',
  logLoss: 'Log loss',
  calibrationError: 'Calibration error',
};
export type Metric = RankMetric | keyof typeof SCORE_METRICS;
/** The metrics that get intervals and tests. */
export type TestedMetric = 'auc' | 'pooledAuc' | 'acc' | 'hitRate10' | 'mrr10';

/** One model with one seed, as results.json has it. */
export interface Run {
  model: string;
  seed: number;
  /** It learns from clicks during the test period. */
  live: boolean;
  test: Record<Metric, number>;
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

/** A run, with the per-candidate and per-impression figures that the statistics need. */
export interface Outcome {
  run: Run;
  ranks: Int32Array;
  /** The replay's metrics are by visit. */
  byImpression: Partial<Record<TestedMetric, Float64Array>>;
  topics?: TopicSketch;
  /** What the replay served, and the figures that those lists do not give. */
  served?: { lists: Lists; recall: number; medianAgeHours: number; seconds: number };
}

function create({ model, settings, parts }: Variant, options?: ModelOptions): Model {
  return new Model(createRecommender(model, { ...options, ...settings, parts }), model);
}

/** Whether the variant needs any part, model or stage that the user supplied. */
export function hasOwnParts(variant: Variant): boolean {
  try {
    create({ ...variant, parts: [] }).dispose();
    return variant.parts.some(({ stages }) => stages);
  } catch {
    return true;
  }
}

/** Refuses a model whose input the data lacks, before any is trained. An optional one is left out with a note. */
export async function runnable(
  variants: Variant[],
  { catalogue, train, validation, fittable }: TrainingData,
): Promise<{ kept: Variant[]; notes: string[] }> {
  const kept: Variant[] = [];
  const leftOut = new Map<string, string[]>();
  for (const variant of variants) {
    const model = create(variant);
    try {
      await model.check({ catalogue, train, validation, fittable });
      kept.push(variant);
    } catch (error) {
      if (!isInputError(error)) throw error;
      if (!variant.isOptional) throw new InputError(`${variant.name}: ${error.message}`);
      leftOut.set(error.message, [...(leftOut.get(error.message) ?? []), variant.name]);
    } finally {
      model.dispose();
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

/** The model is fitted on the training and validation labels, and never on the test's. With `visits`, it is replayed too. */
export async function runVariant(
  variant: Variant,
  split: Split & Pick<Dataset, 'readerIds'> & { visits?: Impressions },
  options: ModelOptions,
  controls: Controls,
): Promise<Outcome> {
  const { catalogue, train, validation, test, fittable } = split;
  const { seed } = options;
  const model = create(variant, options);
  try {
    const data = { catalogue, train, validation, fittable };
    const report = await model.fit(data, controls);
    const { featureSeconds, fitSeconds, notes } = report;
    const stages = stagesOf(variant.parts);
    const { visits, readerIds } = split;
    const replay = async (visits: Impressions): ReturnType<typeof replayLogs> => {
      const pipeline = await fitPipeline(data, {
        model,
        removed: new Set(catalogue.articles.removed),
        seed,
        stages,
      });
      // As in a model that is trained until then, and served.
      pipeline.activity.clickRateFixedAt = test.times.reduce((earliest, time) => Math.min(earliest, time));
      return replayLogs(pipeline, train, [test, validation], { ...controls, visits, readerIds });
    };
    const scorer = onLoggedLists(model, stages, split);
    const ready = model.live || scorer !== model ? undefined : report.validationScores;
    const { scored, replayed } = visits
      ? await replay(visits)
      : {
          scored: await scoreLogs(scorer, train, ready ? [test] : [test, validation], controls),
          replayed: undefined,
        };
    const [{ scores, coverage, seconds }, validationScores] = [scored[0], ready ?? scored[1].scores];

    const { metrics, ranks, aucs } = measureRanks(test, scores, seed);
    const [even, probabilities] = [true, false].map((balanced) =>
      fitCalibration(validation.labels, validationScores, { balanced })(scores),
    );
    const run: Run = {
      model: variant.name,
      seed,
      live: model.live !== undefined,
      test: {
        ...metrics,
        pooledAuc: auc(test.labels, scores),
        acc: balancedAccuracy(test.labels, even, { seed }),
        logLoss: logLoss(test.labels, probabilities),
        calibrationError: calibrationError(test.labels, probabilities),
      },
      validation: { auc: meanAuc(outcomesOf(validation, validationScores)), curve: report.validationCurve },
      losses: report.lossCurve,
      fitted: report.fitted,
      coverage,
      seconds: { features: featureSeconds, fit: fitSeconds, score: seconds },
      notes,
    };
    // The AUC of yes-or-no verdicts is their balanced accuracy.
    const verdicts = new Float32Array(scores.length).map((_, index) => Number(even[index] > 0.5));
    const [pooledAuc, acc] = [scores, verdicts].map((values) =>
      pooledAucByImpression(outcomesOf(test, values)),
    );
    const topics =
      seed === 1 && model.traits.topics ? await sketchTopics(model.traits.topics, controls) : undefined;
    const byImpression = {
      auc: aucs,
      pooledAuc,
      acc,
      ...(replayed && visits && scoreVisits(replayed, visits)),
    };
    const served = replayed && {
      lists: replayed.lists,
      recall: replayed.isRetrieved.reduce((sum, hit) => sum + hit, 0) / replayed.isRetrieved.length,
      medianAgeHours: medianHours(replayed.ages),
      seconds: replayed.seconds,
    };
    return { run, ranks, byImpression, topics, served };
  } finally {
    model.dispose();
  }
}
