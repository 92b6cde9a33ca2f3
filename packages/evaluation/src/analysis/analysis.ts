import { listAt } from '@newsloom/core';
import type { Split } from '@newsloom/datasets';
import type { Interval } from '@newsloom/metrics';
import type { Experiment } from '../experiment';
import type { ReplayMetrics } from '../replay';
import { mean, type Row } from '../rows';
import type { Run } from '../run';
import type { TopicSketch } from '../topic-sketch';
import { exampleImpressions, listMeasurer, topPlaces, type ListMetrics } from './lists';
import { rankServed, replayMeasurer, type Replay } from './served';
import type { Comparison, SliceResult, Statistics } from './statistics';

const EXAMPLES = { readers: 3, clicks: 5, recommended: 3 };

export interface Standing extends Interval {
  model: string;
  live: boolean;
  /** From the paired test against the best model of its group, live or not. Absent for that model. */
  pValue?: number;
}

export interface Example {
  /** The latest first. */
  history: string[];
  candidates: number;
  recommended: { model: string; titles: { title: string; clicked: boolean }[] }[];
}

export interface Analysis {
  /** The metric that the leaderboard is ranked by. */
  lead: Statistics['lead'];
  /** Live models last, and the best first in each group. */
  leaderboard: Standing[];
  comparisons: Comparison[];
  slices: SliceResult[];
  runs: (Run & { lists: ListMetrics; replay?: ReplayMetrics })[];
  /** The lists that the models would have served. Absent without a replay. */
  replay?: Replay;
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
  // The best model is chosen by these same figures, so the correction covers every pair.
  const comparisons = await statistics.compare(
    leaderboard.flatMap(({ model }, index) =>
      leaderboard.slice(index + 1).map(({ model: other }) => ({ model, other })),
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
      const titles = topPlaces(test, ranks, impressions[example], EXAMPLES.recommended).map((place) => ({
        title: titleOf(test.candidates.values[place]),
        clicked: test.labels[place] === 1,
      }));
      recommended.push({ model: name, titles });
    });
  }
  return examples;
}

/** Ranks, tests and slices the `featured` rows, and measures the lists of every run. */
export async function analyse(
  experiment: Experiment,
  statistics: Statistics,
  featured: Row[] = experiment.rows,
): Promise<Analysis> {
  const { rows, context, isReplayed } = experiment;
  const { split } = context;
  const measureLists = await listMeasurer(split);
  const replay = isReplayed ? await replayMeasurer(experiment) : undefined;
  const runs: Analysis['runs'] = [];
  let map: Analysis['map'];
  for (const row of rows) {
    for (const run of row.runs) {
      const outcome = await row.load(run.seed);
      const { ranks, topics } = outcome;
      runs.push({ ...run, lists: measureLists(ranks), replay: replay?.measure(outcome) });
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
    replay: replay && {
      visits: context.visits.ids.length,
      articles: replay.articles,
      ...(await rankServed(runs, statistics)),
    },
    examples: await examplesOf(inOrder, split),
    map,
  };
}
