import { listAt, writeAtomically, type Lists } from '@newsloom/core';
import { REPLAY_BASELINE, REPLAY_METRICS, SIGNIFICANCE, type ExperimentContext } from '@newsloom/evaluation';
import type { Results } from './results';
import { count, fixed, pText, type Table } from './table';
import { BOUNDS } from './tables';

export const QUESTIONS = {
  served: 'Which model should choose articles for my readers?',
  logged: 'Which model best orders a list that I give it?',
};

export function servedTables({ replay }: Results): Table[] {
  if (!replay) return [];
  const baseline = replay.leaderboard.find(({ model }) => model === REPLAY_BASELINE)?.mean ?? NaN;
  const { hitRate10, mrr10, ...others } = REPLAY_METRICS;
  const rows = replay.leaderboard.map(
    ({ model, live, mean, low, high, pValue, pValueAgainstBaseline: p, ...figures }) => [
      model,
      live ? 'yes' : 'no',
      ...[mean, low, high].map((value) => fixed(value)),
      ...(pValue === undefined
        ? ['the best', '']
        : [pValue < SIGNIFICANCE ? 'yes' : 'cannot tell', pText(pValue)]),
      p === undefined ? '' : p < SIGNIFICANCE ? (mean > baseline ? 'above' : 'below') : 'cannot tell',
      ...[
        figures.mrr10,
        figures.mrrInterval.low,
        figures.mrrInterval.high,
        figures.recall,
        figures.coverage,
        figures.diversity,
      ].map((value) => fixed(value)),
      fixed(figures.medianAgeHours, 1),
    ],
  );
  return [
    {
      id: 'served',
      title: 'The ten that each model would have served',
      header: [
        'Model',
        'Live',
        hitRate10,
        ...BOUNDS,
        'Below the best?',
        'p',
        `Against ${REPLAY_BASELINE}`,
        mrr10,
        'MRR from',
        'MRR to',
        ...Object.values(others),
      ],
      rows,
      note: `At each of ${count(replay.visits)} visits, each model chose ten from the whole catalogue. A hit is a list that holds the reader's next click. Replay favours what the publisher showed, since nothing else could be clicked.`,
    },
  ];
}

export function servedComparisons({ replay }: Results): Table {
  return {
    id: 'served-comparisons',
    title: 'Every pair of models, by their served lists',
    header: ['Model', 'Other model', 'Metric', 'Lead', ...BOUNDS, 'p'],
    rows: (replay?.comparisons ?? []).map(({ model, other, metric, mean, low, high, pValue }) => [
      ...[model, other, REPLAY_METRICS[metric as keyof typeof REPLAY_METRICS]],
      ...[mean, low, high].map((value) => fixed(value)),
      pText(pValue),
    ]),
    note: "p has Holm's correction within each metric. The intervals have none.",
  };
}

/** A line for each visit, with all that is needed to score it again. */
export function writeServed(
  path: string,
  { visits, dataset }: ExperimentContext,
  lists: Lists,
): Promise<void> {
  const idsAt = (from: Lists, visit: number): string[] =>
    Array.from(listAt(from, visit), (row) => dataset.catalogue.articles.ids[row]);
  const lines = visits.ids.map((visit, index) => {
    const [reader, time] = [dataset.readerIds[visits.readers[index]], new Date(visits.times[index])];
    return `${JSON.stringify({ visit, reader, time, served: idsAt(lists, index), clicked: idsAt(visits.candidates, index) })}\n`;
  });
  return writeAtomically(path, lines.join(''));
}
