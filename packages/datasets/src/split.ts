import {
  concatImpressions,
  hasTimes,
  InputError,
  Random,
  range,
  selectImpressions,
  type Dataset,
  type Impressions,
  type Requests,
  type TrainingData,
} from '@newsloom/core';

export interface Split extends TrainingData {
  test: Impressions;
  /** `time` where a log was cut by time, `random` where it has no times, and `given` for three parts. */
  method: 'time' | 'random' | 'given';
}

/** The split does not follow a run's seed, so that all runs share one test set. */
const SPLIT_SEED = 1;

/** Cuts a log at the given tenths. Each piece keeps the order of the file. */
function cut(log: Impressions, tenths: number[]): Impressions[] {
  const order = range(log.ids.length);
  if (hasTimes(log)) order.sort((left, right) => log.times[left] - log.times[right] || left - right);
  else new Random(SPLIT_SEED).shuffle(order);
  const bounds = [0, ...tenths, 10].map((tenth) => Math.floor((order.length * tenth) / 10));
  return bounds.slice(1).map((end, piece) => selectImpressions(log, order.slice(bounds[piece], end).sort()));
}

/** The articles known by the end of training: those in its log, and the archive that no log names, unless dated later. */
function fittableArticles(
  { catalogue: { articles }, parts, unlabelled }: Dataset,
  train: Impressions,
): Int32Array {
  const isKnown = new Uint8Array(articles.ids.length).fill(1);
  const mark = ({ histories, candidates }: Requests, value: number): void => {
    for (const { values } of [histories, candidates])
      for (let at = 0; at < values.length; at++) isKnown[values[at]] = value;
  };
  for (const log of [...parts, ...unlabelled]) mark(log, 0);
  mark(train, 1);
  const end = train.times.reduce((latest, time) => Math.max(latest, time));
  return range(articles.describedCount).filter(
    (article) => isKnown[article] && !(articles.publishedAt[article] > end),
  );
}

function labelledParts({ name, parts }: Dataset): Impressions[] {
  if (parts.length === 0)
    throw new InputError(
      `${name} has no labelled log. Each candidate needs -1 (clicked) or -0 after its id.`,
    );
  return parts;
}

/** For a model that is to be used: no test part, the latest tenth validates, and every title may be fitted. */
export function splitForTraining(dataset: Dataset): TrainingData {
  const { name, catalogue } = dataset;
  const [train, validation] = cut(concatImpressions(labelledParts(dataset)), [9]);
  if (train.ids.length === 0)
    throw new InputError(`${name} has too few impressions to train and to validate.`);
  return { catalogue, train, validation, fittable: range(catalogue.articles.describedCount) };
}

/** Three parts are taken as they are. Of two, the first gives its latest fifth to validation. One log is cut 60 : 20 : 20. */
export function splitDataset(dataset: Dataset): Split {
  const { catalogue } = dataset;
  const parts = labelledParts(dataset);
  const [train, validation, test] =
    parts.length === 1
      ? cut(parts[0], [6, 8])
      : parts.length === 2
        ? [...cut(parts[0], [8]), parts[1]]
        : parts;
  if ([train, validation, test].some(({ ids }) => ids.length === 0)) {
    throw new InputError(
      `${dataset.name} has too few impressions to split into training, validation and test: ${parts[0].ids.length}.`,
    );
  }
  const method =
    dataset.candidates === 'grouped'
      ? 'random'
      : parts.length > 2
        ? 'given'
        : hasTimes(parts[0])
          ? 'time'
          : 'random';
  return { catalogue, train, validation, test, method, fittable: fittableArticles(dataset, train) };
}

export type SplitSizes = Pick<Split, 'method'> & Record<'train' | 'validation' | 'test', number>;

export function describeSplit({ method, train, validation, test }: Split): SplitSizes {
  return { method, train: train.ids.length, validation: validation.ids.length, test: test.ids.length };
}
