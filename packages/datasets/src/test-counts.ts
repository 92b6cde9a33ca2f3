import { labelsAt, listAt, listCount, range } from '@newsloom/core';
import type { Split } from './split';

/** What makes the test part hard. All of it is scored. */
export interface TestCounts {
  impressions: number;
  candidates: number;
  /** Impressions whose reader is not in the training log. */
  unknownReaders: number;
  emptyHistories: number;
  /** Candidates that the training log never names. */
  newCandidates: number;
  /** Distinct articles, shown or in a history, that nothing describes. */
  unknownArticles: number;
  /** Impressions without both a click and a non-click, for which AUC is not defined. */
  withoutAuc: number;
}

/** 1 for each article that the training log names. */
export function namedInTraining({ catalogue, train }: Split): Uint8Array {
  const isInTraining = new Uint8Array(catalogue.articles.ids.length);
  for (const { values } of [train.histories, train.candidates])
    for (const article of values) isInTraining[article] = 1;
  return isInTraining;
}

export function countTestCases(split: Split): TestCounts {
  const { catalogue, train, test } = split;
  const readers = new Set(train.readers);
  const isInTraining = namedInTraining(split);
  const undescribed = [test.histories, test.candidates].flatMap(({ values }) => [
    ...values.filter((article) => article >= catalogue.articles.describedCount),
  ]);
  const countWhere = (holds: (impression: number) => boolean): number =>
    range(listCount(test.candidates)).filter(holds).length;
  return {
    impressions: test.ids.length,
    candidates: test.labels.length,
    unknownReaders: countWhere((impression) => !readers.has(test.readers[impression])),
    emptyHistories: countWhere((impression) => listAt(test.histories, impression).length === 0),
    newCandidates: test.candidates.values.filter((article) => !isInTraining[article]).length,
    unknownArticles: new Set(undescribed).size,
    withoutAuc: countWhere(
      (impression) => !labelsAt(test, impression).includes(0) || !labelsAt(test, impression).includes(1),
    ),
  };
}
