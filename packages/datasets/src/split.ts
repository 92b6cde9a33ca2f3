import {
  concatImpressions,
  feedbackOf,
  hasTimes,
  InputError,
  listAt,
  owners,
  Random,
  range,
  selectFeedback,
  selectImpressions,
  type Dataset,
  type Impressions,
  type FeedbackLog,
  type Requests,
  type TrainingData,
} from '@newsloom/core';

export interface Split extends TrainingData {
  test: Impressions;
  /** `time` where a log was cut by time, `random` where it has no times, and `given` for three parts. */
  method: 'time' | 'random' | 'given';
  /** How many more articles `undatedAreOlder` would make fittable. */
  undatedLeftOut: number;
}

/** The split does not follow a run's seed, so that all runs share one test set. */
const SPLIT_SEED = 1;

/** Cuts a log at the given tenths. Each piece keeps the order of the file. */
function cut(log: Impressions, tenths: number[]): Impressions[] {
  const order = range(log.ids.length);
  if (hasTimes(log)) order.sort((left, right) => log.times[left] - log.times[right] || left - right);
  else new Random(SPLIT_SEED).shuffle(order);
  const bounds = [0, ...tenths, 10].map((tenth) => Math.floor((order.length * tenth) / 10));
  const starts = [-Infinity, ...bounds.slice(1, -1).map((first) => log.times[order[first]]), Infinity];
  return bounds.slice(1).map((end, piece) => ({
    ...selectImpressions(log, order.slice(bounds[piece], end).sort()),
    feedback: log.feedback && during(log.feedback, starts[piece], starts[piece + 1]),
  }));
}

function during(feedback: FeedbackLog, from: number, until: number): FeedbackLog {
  const { times } = feedback;
  return selectFeedback(
    feedback,
    range(times.length).filter((index) => times[index] >= from && times[index] < until),
  );
}

/** With fewer shown impressions than this, and more clicks outside them, all are tested alike. */
const MIN_SHOWN = 100;

/** Cuts one log 60 : 20 : 20. Where it has both kinds, only shown impressions validate and test, since the two do not compare. */
function cutInThree(log: Impressions): Impressions[] {
  const [shown, sampled] = [0, 1].map((flag) =>
    range(log.ids.length).filter((index) => log.isSampled?.[index] === flag),
  );
  if (!log.isSampled || shown.length < Math.min(MIN_SHOWN, sampled.length)) return cut(log, [6, 8]);
  const [train, validation, test] = cut(selectImpressions(log, shown), [6, 8]);
  const end = validation.times.reduce((earliest, time) => Math.min(earliest, time), Infinity);
  const earlier = selectImpressions(
    log,
    sampled.filter((index) => log.times[index] < end),
  );
  return [{ ...concatImpressions([train, earlier]), feedback: train.feedback }, validation, test];
}

/** A click on a training impression that came only once the test part had begun could not have been learned from. */
function withoutLateClicks(train: Impressions, validation: Impressions, test: Impressions): Impressions {
  if (!train.feedback) return train;
  const late = new Map<number, Set<number>>();
  for (const log of [test, validation, train]) {
    const { readers, clicked } = feedbackOf(log);
    readers.forEach((reader, index) => {
      for (const article of listAt(clicked, index))
        if (log === test) late.getOrInsertComputed(reader, () => new Set()).add(article);
        else late.get(reader)?.delete(article);
    });
  }
  const { offsets, values } = train.candidates;
  const impressionOf = owners(offsets);
  const isLate = (position: number): boolean =>
    late.get(train.readers[impressionOf[position]])?.has(values[position]) ?? false;
  return {
    ...train,
    labels: train.labels.map((label, position) => Number(label === 1 && !isLate(position))),
  };
}

/** The articles known by the end of training: those in its log, and those that no log names and that are dated earlier. */
function fittableArticles(
  { catalogue: { articles }, parts, unlabelled, undatedAreOlder = false }: Dataset,
  train: Impressions,
): Int32Array {
  const isKnown = Uint8Array.from(articles.publishedAt, (time) =>
    Number(undatedAreOlder || !Number.isNaN(time)),
  );
  const mark = (
    { histories, candidates, feedback }: Requests & Pick<Impressions, 'feedback'>,
    value: number,
  ): void => {
    for (const { values } of [histories, candidates, ...(feedback ? [feedback.clicked] : [])])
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
  const [earliest, validation, test] =
    parts.length === 1
      ? cutInThree(parts[0])
      : parts.length === 2
        ? [...cut(parts[0], [8]), parts[1]]
        : parts;
  if ([earliest, validation, test].some(({ ids }) => ids.length === 0)) {
    throw new InputError(
      `${dataset.name} has too few impressions to split into training, validation and test: ${parts[0].ids.length}.`,
    );
  }
  const train = withoutLateClicks(earliest, validation, test);
  const method =
    dataset.candidates === 'grouped'
      ? 'random'
      : parts.length > 2
        ? 'given'
        : hasTimes(parts[0])
          ? 'time'
          : 'random';
  const fittable = fittableArticles(dataset, train);
  const undatedLeftOut =
    fittableArticles({ ...dataset, undatedAreOlder: true }, train).length - fittable.length;
  return { catalogue, train, validation, test, method, fittable, undatedLeftOut };
}

export type SplitSizes = Pick<Split, 'method'> & Record<'train' | 'validation' | 'test', number>;

export function describeSplit({ method, train, validation, test }: Split): SplitSizes {
  return { method, train: train.ids.length, validation: validation.ids.length, test: test.ids.length };
}
