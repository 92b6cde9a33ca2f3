import type { Results } from './results';
import { count } from './table';

export const SPLITS = {
  time: 'Split by time',
  random: 'Split at random, since the log has no times',
  given: 'Split as given',
};

export const suspicious = (text: string): string => `Suspicious: ${text}`;

export function factsOf({ data: { split, test, ...data } }: Results): string[] {
  return [
    `${count(data.articles)} articles, ${count(data.readers)} readers, ${count(data.triples)} triples. Text features are learned from ${count(data.fittedArticles)} titles.`,
    ...(data.undatedArticles > 0
      ? [
          `${count(data.undatedArticles)} undated articles that no log names are not learned from. If they are from before the log, set data.undatedAreOlder.`,
        ]
      : []),
    `${SPLITS[split.method]}: ${count(split.train)} impressions to train, ${count(split.validation)} to validate, ${count(split.test)} to test.`,
    `All test impressions are scored: ${count(test.unknownReaders)} have unknown readers, and ${count(test.emptyHistories)} have empty histories.`,
    `${count(test.newCandidates)} of their ${count(test.candidates)} candidates are new since training. Unknown articles, which nothing describes: ${count(test.unknownArticles)}.`,
    ...(test.withoutAuc > 0
      ? [`${count(test.withoutAuc)} test impressions lack a click or a non-click, so they have no AUC.`]
      : []),
  ];
}

/** What a reader must know before the figures. */
export function warningsOf({ data, runs, failures, environment }: Results): string[] {
  const modelsByNote = new Map<string, Set<string>>();
  for (const { model, notes } of runs)
    for (const note of notes) modelsByNote.getOrInsert(note, new Set()).add(model);
  return [
    ...failures.map(({ model, seed, message }) => `${model} failed with seed ${seed}: ${message}`),
    ...data.notes,
    ...data.suspicions.map(suspicious),
    ...Array.from(modelsByNote, ([note, models]) => `${[...models].join(', ')}: ${note}`),
    ...(environment.seeds === 1
      ? ['With one seed, intervals and tests leave out the luck of training.']
      : []),
  ];
}
