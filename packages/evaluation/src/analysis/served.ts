import { listAt, range, type Impressions } from '@newsloom/core';
import type { Split } from '@newsloom/datasets';
import type { Interval } from '@newsloom/metrics';
import { firstSeenIn } from '@newsloom/models';
import type { Experiment } from '../experiment';
import { REPLAY_BASELINE, type ReplayMetrics } from '../replay';
import { mean } from '../rows';
import type { Outcome } from '../run';
import { diversityMeasurer } from './lists';
import type { Comparison, Statistics } from './statistics';

/** A model's served lists. `mean`, `low` and `high` are of the hit rate, and the other figures are means over the seeds. */
interface ServedStanding extends Interval, ReplayMetrics {
  model: string;
  live: boolean;
  mrrInterval: Interval;
  /** From the paired tests of the hit rate against the best model, and against `most-clicked`. Absent for those. */
  pValue?: number;
  pValueAgainstBaseline?: number;
}

export interface Replay {
  visits: number;
  /** The articles that had appeared by the last visit, of which `coverage` is a share. */
  articles: number;
  /** The best hit rate first. */
  leaderboard: ServedStanding[];
  /** Every pair, in hit rate and in MRR. */
  comparisons: Comparison[];
}

function countAppeared(
  { catalogue: { articles }, train, validation, test }: Split,
  visits: Impressions,
): number {
  const end = visits.times.reduce((latest, time) => Math.max(latest, time));
  const firstSeen = firstSeenIn([train, validation, test], articles.ids.length);
  const hasAppeared = (row: number): boolean =>
    (Number.isNaN(articles.publishedAt[row]) ? firstSeen[row] : articles.publishedAt[row]) < end;
  return range(articles.describedCount).filter(hasAppeared).length;
}

/** Gives the number of articles that could be served, and a function that measures one run's lists. */
export async function replayMeasurer({
  context: { split, visits },
}: Experiment): Promise<{ articles: number; measure(outcome: Outcome): ReplayMetrics | undefined }> {
  const articles = countAppeared(split, visits);
  const diversityOf = await diversityMeasurer([...split.catalogue.articles.titles]);
  const measure = ({ served, byImpression: { hitRate10, mrr10 } }: Outcome): ReplayMetrics | undefined =>
    served && {
      hitRate10: mean([...(hitRate10 ?? [])]),
      mrr10: mean([...(mrr10 ?? [])]),
      recall: served.recall,
      coverage: new Set(served.lists.values).size / articles,
      diversity: diversityOf(visits.ids.map((_, visit) => listAt(served.lists, visit))),
      medianAgeHours: served.medianAgeHours ?? NaN,
    };
  return { articles, measure };
}

export async function rankServed(
  runs: { model: string; live: boolean; replay?: ReplayMetrics }[],
  statistics: Statistics,
): Promise<Pick<Replay, 'leaderboard' | 'comparisons'>> {
  const leaderboard: ServedStanding[] = [];
  for (const [model, seeds] of Map.groupBy(
    runs.filter(({ replay }) => replay),
    (run) => run.model,
  )) {
    const figures = Object.keys(seeds[0].replay ?? {}).map((key) => [
      key,
      mean(seeds.map(({ replay }) => replay?.[key as keyof ReplayMetrics] ?? NaN)),
    ]);
    const [hits, mrrInterval] = [
      await statistics.interval(model, 'hitRate10'),
      await statistics.interval(model, 'mrr10'),
    ];
    leaderboard.push({ model, live: seeds[0].live, ...hits, mrrInterval, ...Object.fromEntries(figures) });
  }
  leaderboard.sort((left, right) => right.mean - left.mean);
  const pairs = leaderboard.flatMap(({ model }, index) =>
    leaderboard.slice(index + 1).map(({ model: other }) => ({ model, other })),
  );
  const [ofHits, ofRanks] = await Array.fromAsync(['hitRate10', 'mrr10'] as const, (metric) =>
    statistics.compare(pairs.map((pair) => ({ ...pair, metric }))),
  );
  const pValueOf = (one: string, another: string): number | undefined =>
    ofHits.find(
      ({ model, other }) => (model === one && other === another) || (model === another && other === one),
    )?.pValue;
  for (const standing of leaderboard) {
    standing.pValue = pValueOf(standing.model, leaderboard[0].model);
    standing.pValueAgainstBaseline = pValueOf(standing.model, REPLAY_BASELINE);
  }
  return { leaderboard, comparisons: [...ofHits, ...ofRanks] };
}
