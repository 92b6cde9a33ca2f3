import {
  LIST_LENGTH,
  LIST_METRICS,
  meanOver,
  RANK_METRICS,
  SCORE_METRICS,
  SIGNIFICANCE,
  type Example,
  type ListMetrics,
  type Metric,
  type Run,
} from '@newsloom/evaluation';
import { TITLE_LENGTH } from '../text';
import type { Results } from './results';
import { fixed, pText, type Table } from './table';

export const TITLES = { ...RANK_METRICS, ...SCORE_METRICS };
export const BOUNDS = ['95% from', '95% to'];
const MAIN: Metric[] = ['auc', 'mrr', 'ndcg5', 'ndcg10', 'pooledAuc', 'acc'];

export const trainingSeconds = ({ seconds }: Run): number => seconds.features + seconds.fit;

function metricCells(results: Results, model: string, metrics: Metric[]): string[] {
  return metrics.map((metric) => fixed(meanOver(results, model, ({ test }) => test[metric])));
}

/** One for the models that learn from the past alone, and one for the live ones. */
export function leaderboards(results: Results): Table[] {
  const { lead, leaderboard, runs } = results;
  const others = MAIN.filter((metric) => metric !== lead);
  const hasCoverage = runs.some(({ coverage }) => coverage !== undefined);
  const groups = [
    { id: 'leaderboard', title: 'Models that learn from the past alone', isLive: false },
    { id: 'leaderboard-live', title: 'Models that use live clicks', isLive: true },
  ];
  const tables = groups.map(({ id, title, isLive }) => ({
    id,
    title,
    header: [
      'Model',
      TITLES[lead],
      ...BOUNDS,
      'Below the best?',
      'p',
      ...others.map((metric) => TITLES[metric]),
      ...(hasCoverage ? ['Coverage'] : []),
      'Cold seconds',
    ],
    rows: leaderboard
      .filter(({ live }) => live === isLive)
      .map(({ model, mean, low, high, pValue }) => [
        model,
        ...[mean, low, high].map((value) => fixed(value)),
        ...(pValue === undefined
          ? ['the best', '']
          : [pValue < SIGNIFICANCE ? 'yes' : 'cannot tell', pText(pValue)]),
        ...metricCells(results, model, others),
        ...(hasCoverage
          ? [
              fixed(
                meanOver(results, model, ({ coverage }) => coverage),
                2,
              ),
            ]
          : []),
        fixed(
          meanOver(results, model, (run) => trainingSeconds(run) + run.seconds.score),
          1,
        ),
      ]),
    note: "Intervals resample readers and include the spread between seeds. p is from a paired test against the best of this table, with Holm's correction for all pairs of models.",
  }));
  return tables.filter(({ rows }) => rows.length > 0);
}

export function moreMetrics(results: Results): Table {
  const metrics = (Object.keys(TITLES) as Metric[]).filter((metric) => !MAIN.includes(metric));
  return {
    id: 'more-metrics',
    title: 'More metrics',
    header: ['Model', ...metrics.map((metric) => TITLES[metric])],
    rows: results.leaderboard.map(({ model }) => [model, ...metricCells(results, model, metrics)]),
  };
}

export function beyondAccuracy(results: Results): Table {
  const metrics = Object.keys(LIST_METRICS) as (keyof ListMetrics)[];
  return {
    id: 'beyond-accuracy',
    title: 'Beyond accuracy',
    header: ['Model', ...Object.values(LIST_METRICS)],
    rows: results.leaderboard.map(({ model }) => [
      model,
      ...metrics.map((metric) => fixed(meanOver(results, model, ({ lists }) => lists[metric]))),
    ]),
    note: `Of each test impression's best ${LIST_LENGTH}. Diversity is 1 less the cosine of the titles' TF-IDF. Entropy and novelty are in bits. The catalogue is the test part's candidates.`,
  };
}

export function comparisons({ comparisons, lead }: Results): Table {
  return {
    id: 'comparisons',
    title: 'Every pair of models',
    header: ['Model', 'Other model', `Lead in ${TITLES[lead]}`, ...BOUNDS, 'p'],
    rows: comparisons.map(({ model, other, mean, low, high, pValue }) => [
      model,
      other,
      ...[mean, low, high].map((value) => fixed(value)),
      pText(pValue),
    ]),
    note: "p has Holm's correction. The intervals have none.",
  };
}

export function slices({ slices }: Results): Table {
  return {
    id: 'slices',
    title: 'AUC in each slice',
    header: ['By', 'Slice', 'Impressions', 'Model', 'AUC', ...BOUNDS],
    rows: slices.map(({ by, slice, impressions, model, mean, low, high }) => [
      ...[by, slice, String(impressions), model],
      ...[mean, low, high].map((value) => fixed(value)),
    ]),
    note: 'An impression with clicks of both kinds counts in both slices.',
  };
}

export function searches({ searches }: Results): Table[] {
  return searches.map(({ model, trials }) => ({
    id: `search-${model}`,
    title: `The search for ${model}`,
    header: [...Object.keys(trials[0].values), 'Validation AUC', 'Chosen'],
    rows: trials.map(({ values, validationAuc, chosen }) => [
      ...Object.values(values).map((value) => (typeof value === 'string' ? value : JSON.stringify(value))),
      fixed(validationAuc, 4),
      chosen ? 'yes' : 'no',
    ]),
    note: 'The choice goes by validation alone. Only the chosen trial has its test scores reported.',
  }));
}

export function eachRun({ runs }: Results): Table {
  return {
    id: 'runs',
    title: 'Each run',
    header: ['Model', 'Seed', 'Validation AUC', 'Test AUC', 'Features, s', 'Fit, s', 'Score, s'],
    rows: runs.map(({ model, seed, test, validation, seconds }) => [
      model,
      String(seed),
      ...[validation.auc, test.auc].map((value) => fixed(value, 4)),
      ...Object.values(seconds).map((value) => fixed(value, 1)),
    ]),
  };
}

export function exampleReader({ history, candidates, recommended }: Example, index: number): Table {
  const latest = history.map((title) => `“${title.slice(0, TITLE_LENGTH)}”`).join(', ');
  return {
    id: `reader-${index + 1}`,
    title: `Reader ${index + 1}`,
    header: ['Model', ...['First', 'Second', 'Third'].slice(0, recommended[0]?.titles.length ?? 0)],
    rows: recommended.map(({ model, titles }) => [
      model,
      ...titles.map(({ title, clicked }) => title.slice(0, TITLE_LENGTH) + (clicked ? ' (clicked)' : '')),
    ]),
    note: `Chosen from ${candidates} candidates. The reader's latest clicks: ${latest || 'none'}.`,
  };
}

export function provenance({ data, environment }: Results): Table {
  const { command, newsloom, node, kernels } = environment;
  return {
    id: 'provenance',
    title: 'To run it again',
    header: ['What', 'Value'],
    rows: [
      ...Object.entries({ Command: command, newsloom, Node: node, Kernels: kernels }),
      ...Object.entries(data.checksums).map(([part, checksum]) => [`SHA-256 of ${part}`, checksum]),
    ],
    note: 'Checksums are of the data as it was read and split.',
  };
}
