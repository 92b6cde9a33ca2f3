import { listAt } from '@newsloom/core';
import type { Split } from '@newsloom/datasets';
import type { Interval } from '@newsloom/metrics';
import { mean, type Conducted, type Row } from '../experiment/conduct';
import type { Run, TestedMetric } from '../experiment/run';
import type { TopicSketch } from '../topics/sketch';
import { exampleImpressions, listMeasurer, topPlaces, type ListMetrics } from './lists';
import type { Comparison, SliceResult, Statistics } from './statistics';

const EXAMPLES = { readers: 3, clicks: 5, recommended: 3 };

export interface Standing extends Interval {
  model: string;
  live: boolean;
  /** Of the test against the best in its group. Absent for that one. */
  pValue?: number;
}

export interface Example {
  /** The latest first. */
  history: string[];
  candidates: number;
  recommended: { model: string; titles: { title: string; clicked: boolean }[] }[];
}

export interface Analysis {
  lead: TestedMetric;
  /** Live models last, and the best first in each group. */
  leaderboard: Standing[];
  comparisons: Comparison[];
  slices: SliceResult[];
  runs: (Run & { lists: ListMetrics })[];
  examples: Example[];
  map?: TopicSketch & { model: string };
}

/** The mean of a figure over a model's seeds. */
export function meanOver(
  { runs }: Pick<Analysis, 'runs'>,
  model: string,
  figure: (run: Analysis['runs'][number]) => number | undefined,
): number {
  return mean(runs.filter((run) => run.model === model).map((run) => figure(run) ?? NaN));
}

async function rank(
  rows: Row[],
  statistics: Statistics,
): Promise<Pick<Analysis, 'leaderboard' | 'comparisons'>> {
  const leaderboard: Standing[] = [];
  for (const { name, runs } of rows)
    leaderboard.push({ model: name, live: runs[0].live, ...(await statistics.interval(name)) });
  leaderboard.sort(
    (left, right) => Number(left.live) - Number(right.live) || (right.mean || 0) - (left.mean || 0),
  );
  // The best is known only after looking, so the correction covers every pair.
  const comparisons = await statistics.compare(
    leaderboard.flatMap(({ model }, at) =>
      leaderboard.slice(at + 1).map(({ model: other }) => ({ model, other })),
    ),
  );
  for (const standing of leaderboard) {
    const best = leaderboard.find(({ live }) => live === standing.live);
    standing.pValue = comparisons.find(
      ({ model, other }) => model === best?.model && other === standing.model,
    )?.pValue;
  }
  return { leaderboard, comparisons };
}

async function examplesOf(rows: Row[], { catalogue: { articles }, test }: Split): Promise<Example[]> {
  const titleOf = (article: number): string => articles.titles[article] || articles.ids[article];
  const impressions = exampleImpressions(test, EXAMPLES.readers);
  const examples = Array.from(impressions, (impression): Example => ({
    history: Array.from(listAt(test.histories, impression).subarray(-EXAMPLES.clicks), titleOf).reverse(),
    candidates: listAt(test.candidates, impression).length,
    recommended: [],
  }));
  for (const { name, runs, load } of rows) {
    const { ranks } = await load(runs[0].seed);
    examples.forEach(({ recommended }, example) => {
      const titles = topPlaces(test, ranks, impressions[example], EXAMPLES.recommended).map((at) => ({
        title: titleOf(test.candidates.values[at]),
        clicked: test.labels[at] === 1,
      }));
      recommended.push({ model: name, titles });
    });
  }
  return examples;
}

/** `featured` are the rows of the leaderboard. */
export async function analyse(
  { rows, laboratory: { split } }: Conducted,
  statistics: Statistics,
  featured: Row[],
): Promise<Analysis> {
  const measureLists = await listMeasurer(split);
  const runs: Analysis['runs'] = [];
  let map: Analysis['map'];
  for (const row of rows) {
    for (const run of row.runs) {
      const { ranks, topics } = await row.load(run.seed);
      runs.push({ ...run, lists: measureLists(ranks) });
      if (topics && (!map || row.name === 'nrteh')) map = { ...topics, model: row.name };
    }
  }
  const { leaderboard, comparisons } = await rank(featured, statistics);
  const models = leaderboard.map(({ model }) => model);
  const inOrder = featured.toSorted((left, right) => models.indexOf(left.name) - models.indexOf(right.name));
  return {
    lead: statistics.lead,
    leaderboard,
    comparisons,
    slices: await statistics.slices(models),
    runs: runs.sort((left, right) => left.seed - right.seed),
    examples: await examplesOf(inOrder, split),
    map,
  };
}
