import {
  hasTimes,
  InputError,
  isInputError,
  loadArtifact,
  outcomesOf,
  saveArtifact,
  type Controls,
  type Dataset,
  type Feedback,
  type FitReport,
  type Recommender,
} from '@newsloom/core';
import { splitForTraining } from '@newsloom/datasets';
import { fitCalibration, meanAuc, toCalibration, type Calibration } from '@newsloom/metrics';
import {
  buildModel,
  resolveModel,
  DelayedFeedback,
  scoreLogs,
  trendingOptions,
  TrendingRecommender,
  type ModelOptions,
  type Registry,
} from '@newsloom/models';
import { type Choice } from '@newsloom/features';
import { Readers, type ReadersSnapshot } from './readers';
import { Shelf, type ShelfSnapshot } from './shelf';

const STORED = { kind: 'trained model', version: 1 };

export interface ModelInfo {
  /** The model's name and all its settings. */
  settings: Choice;
  seed: number;
  /** The time of the log's last impression, in epoch milliseconds; 0 where it had no times. */
  trainedUntil: number;
  validationAuc: number | null;
  notes: string[];
}

/** A recommender, and what turns its scores into probabilities. */
export interface Calibrated<Model extends Recommender = Recommender> {
  recommender: Model;
  calibration: Calibration;
}

/** All that a trained model is. */
export interface State {
  info: ModelInfo;
  main: Calibrated;
  /** It serves readers without a history, breaks ties, and knows when each article was first seen. */
  trending: Calibrated<TrendingRecommender>;
  shelf: Shelf;
  readers: Readers;
  feedback: DelayedFeedback;
  /** The time of a query that gives none. */
  clock: number;
}

interface Stored
  extends
    Pick<State, 'info' | 'clock'>,
    Record<'main' | 'trending', { snapshot: never; slope: number; bias: number }> {
  shelf: ShelfSnapshot;
  readers: ReadersSnapshot;
  pending: Feedback[];
}

/** Refuses a user's own model that lacks one of the optional methods. */
export function checkAble(
  { name }: Choice,
  model: Recommender,
  methods: (keyof Recommender)[],
  purpose: string,
): void {
  if (![model, model.content ?? model].every((own) => methods.every((method) => own[method])))
    throw new InputError(`${name} cannot ${purpose}: the model needs ${methods.join(' and ')}.`);
}

function trendingBeside({ delaySeconds }: Recommender): TrendingRecommender {
  return new TrendingRecommender(trendingOptions.parse({ delaySeconds }));
}

function feedbackFor(main: Recommender, trending: TrendingRecommender): DelayedFeedback {
  return new DelayedFeedback({
    delaySeconds: main.delaySeconds,
    observe: (due) => [main, trending].forEach((model) => model.observe?.(due)),
  });
}

export async function trainState(
  given: Choice,
  dataset: Dataset,
  registry: Registry,
  options: ModelOptions,
  controls: Controls,
): Promise<State> {
  const settings = resolveModel(given, registry);
  const main = buildModel(settings, registry, options);
  const data = splitForTraining(dataset);
  const { train, validation } = data;
  const trending = trendingBeside(main);
  const calibrated = async <Model extends Recommender>(
    recommender: Model,
    logs: typeof data,
  ): Promise<Calibrated<Model> & { auc: number }> => {
    const feedback = new DelayedFeedback(recommender);
    const [{ scores }] = await scoreLogs(recommender, logs.train, [logs.validation], controls, feedback);
    feedback.release(Infinity);
    return {
      recommender,
      calibration: fitCalibration(validation.labels, scores),
      auc: meanAuc(outcomesOf(validation, scores)),
    };
  };
  try {
    const report: Partial<FitReport> = (await main.fit(data, controls)) ?? {};
    const { auc, ...own } = await calibrated(main, data);
    // Without times, nothing fades: all of training comes at once, and validation after it.
    const [earlier, later] = [train, validation].map((log, at) =>
      hasTimes(log)
        ? log
        : {
            ...log,
            feedback: undefined,
            times: log.times.map(() => (at - 1) * 1000 * (trending.delaySeconds + 1)),
          },
    );
    const timed = { ...data, train: earlier, validation: later };
    await trending.fit(timed);
    const popular = await calibrated(trending, timed);
    const trainedUntil = trending.counts.latest;
    const feedback = feedbackFor(main, trending);
    const published = dataset.catalogue.articles.publishedAt.reduce(
      (latest, time) => (time > latest && time <= Date.now() ? time : latest),
      0,
    );
    return {
      info: {
        settings,
        seed: options.seed,
        trainedUntil,
        validationAuc: Number.isNaN(auc) ? null : auc,
        notes: report.notes ?? [],
      },
      main: own,
      trending: popular,
      shelf: Shelf.of(dataset.catalogue),
      readers: Readers.of(dataset.readerIds, [train, validation]),
      feedback,
      clock: Math.max(trainedUntil + feedback.delay, published),
    };
  } catch (error) {
    main.dispose?.();
    throw error;
  }
}

export async function saveState(
  path: string,
  { info, main, trending, shelf, readers, feedback, clock }: State,
  controls: Controls,
): Promise<void> {
  checkAble(info.settings, main.recommender, ['snapshot', 'restore'], 'be saved');
  const stored = async ({
    recommender,
    calibration: { slope, bias },
  }: Calibrated): Promise<Stored['main']> => ({
    snapshot: (await recommender.snapshot?.(controls)) as never,
    slope,
    bias,
  });
  await saveArtifact(
    path,
    STORED,
    {
      info,
      clock,
      main: await stored(main),
      trending: await stored(trending),
      shelf: shelf.snapshot(),
      readers: readers.snapshot(),
      pending: feedback.pending,
    } satisfies Stored,
    { isPrivate: true },
  );
}

/** The file names its parts, and only the registry can turn a name into code. */
export async function loadState(
  path: string,
  registry: Registry,
  backend: string | undefined,
  controls: Controls,
): Promise<State> {
  const { info, clock, ...stored } = await loadArtifact<Stored>(path, STORED);
  let main: Recommender;
  try {
    main = buildModel(resolveModel(info.settings, registry), registry, { seed: info.seed, backend });
  } catch (error) {
    if (!isInputError(error)) throw error;
    throw new InputError(
      `${path}: the model needs a part that was not passed in. Give its module in --config, or as { parts }. ${error.message}`,
    );
  }
  checkAble(info.settings, main, ['restore'], 'be loaded');
  const shelf = new Shelf(stored.shelf);
  const trending = trendingBeside(main);
  await main.restore?.(stored.main.snapshot, shelf.catalogue, controls);
  trending.restore(stored.trending.snapshot);
  const feedback = feedbackFor(main, trending);
  for (const waiting of stored.pending) feedback.add(waiting);
  return {
    info,
    main: { recommender: main, calibration: toCalibration(stored.main) },
    trending: { recommender: trending, calibration: toCalibration(stored.trending) },
    shelf,
    readers: new Readers(stored.readers),
    feedback,
    clock,
  };
}
