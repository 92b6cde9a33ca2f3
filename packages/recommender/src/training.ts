import {
  feedbackAt,
  feedbackOf,
  hasTimes,
  InputError,
  listAt,
  outcomesOf,
  owners,
  range,
  toLists,
  type Catalogue,
  type Controls,
  type Dataset,
  type Impressions,
} from '@newsloom/core';
import { splitForTraining } from '@newsloom/datasets';
import type { Choice } from '@newsloom/features';
import { fitCalibration, meanAuc, type Calibration } from '@newsloom/metrics';
import {
  buildModel,
  encoderOf,
  Model,
  resolveModel,
  scoreLogs,
  visitsOf,
  type ModelOptions,
  type Registry,
} from '@newsloom/models';
import { MutableCatalogue } from './catalogue';
import { Pipeline } from './pipeline/pipeline';
import { Rules } from './pipeline/rules';
import type { Stages } from './pipeline/stages';
import { Readers } from './readers';
import { fitPipeline, mostClickedBeside, replayLogs, withTimes, type Replayed } from './replay';
import { State } from './state';

/** Lists from the catalogue are calibrated on this many validation visits. */
const CALIBRATION_VISITS = 1000;
/** With fewer clicks among them, a scorer's calibration would be noise, and their click rate stands for every score. */
const MIN_CLICKS = 10;

/** For the served lists of the model, or of its fallback. */
function calibrateServed(
  { lists, scores, isFallback }: Replayed,
  visits: Impressions,
  ofFallback: number,
): Calibration {
  const visitOf = owners(lists.offsets);
  const labels = Uint8Array.from(lists.values, (row, entry) =>
    Number(listAt(visits.candidates, visitOf[entry]).includes(row)),
  );
  const isIts = (_: number, entry: number): boolean => isFallback[visitOf[entry]] === ofFallback;
  const clicks = labels.filter(isIts).reduce((sum, label) => sum + label, 0);
  if (clicks >= MIN_CLICKS) return fitCalibration(labels.filter(isIts), scores.filter(isIts));
  // One click and one non-click more keep the rate between 0 and 1.
  const all = Uint8Array.from([...labels, 0, 1]);
  return fitCalibration(all, new Float32Array(all.length));
}

/** Articles alone say nothing of how fast clicks fall with age. */
const DAY_ZERO_FRESH_HOURS = 48;
const NO_LOG: Impressions = {
  ...{ ids: [], readers: new Int32Array(), times: new Float64Array(), labels: new Uint8Array() },
  ...{ histories: toLists([]), candidates: toLists([]) },
};

function latestPublished({ articles }: Catalogue): number {
  return articles.publishedAt.reduce(
    (latest, time) => (time > latest && time <= Date.now() ? time : latest),
    0,
  );
}

/** For a data set without a log. */
async function dayZeroState(
  choice: Choice,
  dataset: Dataset,
  registry: Registry,
  { stages, ...options }: ModelOptions & { stages: Stages },
  controls: Controls,
): Promise<State> {
  const asked = resolveModel(choice, registry);
  if (asked.name !== 'boosted-live' && asked.name !== 'content-based')
    throw new InputError(
      `${dataset.name} has no log, and ${asked.name} needs one. The model content-based needs articles alone.`,
    );
  const settings = resolveModel(
    { name: 'content-based', delaySeconds: asked.delaySeconds, encoder: encoderOf(asked) },
    registry,
  );
  const catalogue = MutableCatalogue.copyOf(dataset.catalogue);
  const data = {
    catalogue: catalogue.data,
    train: NO_LOG,
    validation: NO_LOG,
    fittable: range(catalogue.trained),
  };
  const model = new Model(buildModel(settings, registry, options), settings.name);
  await model.fit(data, controls);
  const rules = new Rules((id) => catalogue.find(id));
  const { parts } = await fitPipeline(data, {
    model,
    removed: catalogue.removed,
    rules,
    seed: options.seed,
    stages,
  });
  const notes =
    asked.name === settings.name
      ? []
      : ['There is no log, so content-based is trained instead of boosted-live.'];
  const info = { settings, seed: options.seed, trainedUntil: 0, validationAuc: null, notes };
  const pipeline = new Pipeline({ ...parts, freshHours: DAY_ZERO_FRESH_HOURS });
  return new State(
    info,
    pipeline,
    undefined,
    catalogue,
    Readers.of(dataset, []),
    latestPublished(catalogue.data),
  );
}

export async function trainState(
  choice: Choice,
  dataset: Dataset,
  registry: Registry,
  { stages, ...options }: ModelOptions & { stages: Stages },
  controls: Controls,
): Promise<State> {
  if (dataset.parts.length + dataset.unlabelled.length === 0)
    return dayZeroState(choice, dataset, registry, { ...options, stages }, controls);
  const catalogue = MutableCatalogue.copyOf(dataset.catalogue);
  const data = { ...splitForTraining(dataset), catalogue: catalogue.data };
  const { train, validation } = data;
  const fallsBack = choice.name === 'boosted-live' && !hasTimes(train);
  const settings = resolveModel(
    fallsBack ? { ...choice, name: 'boosted', delaySeconds: undefined, choosing: undefined } : choice,
    registry,
  );
  const model = new Model(buildModel(settings, registry, options), settings.name);
  try {
    const { notes } = await model.fit(data, controls);
    const pipeline = await fitPipeline(data, {
      model,
      removed: catalogue.removed,
      rules: new Rules((id) => catalogue.find(id)),
      seed: options.seed,
      stages,
    });
    const popular = mostClickedBeside(model);
    const timed = withTimes(data, popular.delaySeconds);
    popular.restore(pipeline.parts.mostClicked.snapshot(), data.catalogue);
    const [{ scores: popularity }] = await scoreLogs(popular, timed.train, [timed.validation], controls);

    const visits = visitsOf([train, validation], validation, {
      limit: CALIBRATION_VISITS,
      includesIdle: true,
    });
    const walk = { ...controls, visits, readerIds: dataset.readerIds, releaseAll: true };
    const {
      scored: [{ scores }],
      replayed,
    } = hasTimes(train)
      ? await replayLogs(pipeline, train, [validation], walk)
      : { scored: await scoreLogs(model, train, [validation], controls), replayed: undefined };
    if (!replayed)
      for (const log of [timed.train, timed.validation].map(feedbackOf))
        log.times.forEach((_, index) => pipeline.activity.observe(feedbackAt(log, index)));
    const given = {
      model: fitCalibration(validation.labels, scores),
      fallback: fitCalibration(validation.labels, popularity),
    };
    const retrieved = replayed
      ? { model: calibrateServed(replayed, visits, 0), fallback: calibrateServed(replayed, visits, 1) }
      : given;

    const auc = meanAuc(outcomesOf(validation, scores));
    const trainedUntil = pipeline.activity.at(-Infinity).counts.latest;
    const info = {
      ...{ settings, seed: options.seed, trainedUntil, validationAuc: Number.isNaN(auc) ? null : auc },
      notes: [
        ...(fallsBack ? ['The log has no times, so boosted is trained instead of boosted-live.'] : []),
        ...notes,
      ],
    };
    const clock = Math.max(trainedUntil + pipeline.activity.delayed.delay, latestPublished(catalogue.data));
    return new State(
      info,
      pipeline,
      { given, retrieved },
      catalogue,
      Readers.of(dataset, [train, validation]),
      clock,
    );
  } catch (error) {
    model.dispose();
    throw error;
  }
}
