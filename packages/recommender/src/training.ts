import { hasTimes, outcomesOf, type Controls, type Dataset, type TrainingData } from '@newsloom/core';
import { splitForTraining } from '@newsloom/datasets';
import type { Choice } from '@newsloom/features';
import { fitCalibration, meanAuc } from '@newsloom/metrics';
import {
  buildModel,
  Model,
  resolveModel,
  scoreLogs,
  trendingOptions,
  TrendingRecommender,
  type ModelOptions,
  type Registry,
} from '@newsloom/models';
import { MutableCatalogue } from './catalogue';
import { Readers } from './readers';
import { State } from './state';

export function trendingBeside({ live }: Model): TrendingRecommender {
  return new TrendingRecommender(trendingOptions.parse({ delaySeconds: live?.delaySeconds }));
}

/** Without times, nothing decays: all of training comes at once, and validation after it. */
function withTimes(data: TrainingData, delaySeconds: number): TrainingData {
  if (hasTimes(data.train)) return data;
  const [train, validation] = [data.train, data.validation].map((log, part) => ({
    ...log,
    feedback: undefined,
    times: log.times.map(() => (part - 1) * 1000 * (delaySeconds + 1)),
  }));
  return { ...data, train, validation };
}

export async function trainState(
  given: Choice,
  dataset: Dataset,
  registry: Registry,
  options: ModelOptions,
  controls: Controls,
): Promise<State> {
  const settings = resolveModel(given, registry);
  const model = new Model(buildModel(settings, registry, options), settings.name);
  const catalogue = MutableCatalogue.copyOf(dataset.catalogue);
  const data = { ...splitForTraining(dataset), catalogue: catalogue.data };
  const { train, validation } = data;
  try {
    const { notes } = await model.fit(data, controls);
    const [{ scores }] = await scoreLogs(model, train, [validation], { ...controls, releaseAll: true });
    const trending = trendingBeside(model);
    const timed = withTimes(data, trending.delaySeconds);
    await trending.fit(timed);
    const [popular] = await scoreLogs(trending, timed.train, [timed.validation], {
      ...controls,
      releaseAll: true,
    });

    const auc = meanAuc(outcomesOf(validation, scores));
    const trainedUntil = trending.activity.at(-Infinity).counts.latest;
    const published = catalogue.data.articles.publishedAt.reduce(
      (latest, time) => (time > latest && time <= Date.now() ? time : latest),
      0,
    );
    return new State(
      { settings, seed: options.seed, trainedUntil, validationAuc: Number.isNaN(auc) ? null : auc, notes },
      model,
      trending,
      {
        main: fitCalibration(validation.labels, scores),
        trending: fitCalibration(validation.labels, popular.scores),
      },
      catalogue,
      Readers.of(dataset, [train, validation]),
      Math.max(trainedUntil + trending.activity.delayed.delay, published),
    );
  } catch (error) {
    model.dispose();
    throw error;
  }
}
