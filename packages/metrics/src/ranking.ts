import { checkInteger, parseOptions } from '@newsloom/core';
import { seedOptions, type SeedOptions } from './options';
import {
  eachImpression,
  meanOfDefined,
  toOutcomes,
  type Labels,
  type OutcomesInput,
  type Scores,
} from './outcomes';
import { rankCandidates } from './ranks';

/** One impression's metric, from its clicks' ranks in rising order and its number of candidates. */
type RankMetric = (clicks: number[], candidates: number) => number;

function sumOf(clicks: number[], term: (rank: number, place: number) => number): number {
  let sum = 0;
  for (let index = 0; index < clicks.length; index++) sum += term(clicks[index], index + 1);
  return sum;
}

function hitsAt(clicks: number[], k: number): number {
  return sumOf(clicks, (rank) => Number(rank <= k));
}

/** Gain 2^label − 1, discount log₂(rank + 1). */
function ndcgAt(k: number): RankMetric {
  const discounted = (rank: number): number => (rank <= k ? 1 / Math.log2(rank + 1) : 0);
  return (clicks) => sumOf(clicks, discounted) / sumOf(clicks, (_, place) => discounted(place));
}

const MIND_METRICS = {
  // The nth click has rank − n non-clicks above it.
  auc: (clicks, candidates) =>
    1 - sumOf(clicks, (rank, place) => rank - place) / (clicks.length * (candidates - clicks.length)),
  // Over all clicks, not the first alone.
  mrr: (clicks) => sumOf(clicks, (rank) => 1 / rank) / clicks.length,
  ndcg5: ndcgAt(5),
  ndcg10: ndcgAt(10),
} satisfies Record<string, RankMetric>;

/** Means over the impressions where each metric is defined. */
export type RankMetrics<Name extends string> = Record<Name, number> & {
  /** Each metric's value in each impression; NaN where it is not defined. */
  byImpression: Record<Name, Float64Array>;
  /** Each candidate's rank, as a MIND submission lists it. The metrics follow from these. */
  ranks: Int32Array;
};

function measure<Name extends string>(
  input: OutcomesInput,
  metrics: Record<Name, RankMetric>,
  options: SeedOptions,
): RankMetrics<Name> {
  const { seed } = parseOptions('', seedOptions, options);
  const { offsets, labels, scores } = toOutcomes(input);
  const ranks = rankCandidates(offsets, scores, seed);
  const columns = Object.entries<RankMetric>(metrics).map(([name, metric]) => ({
    name,
    metric,
    values: new Float64Array(offsets.length - 1).fill(NaN),
  }));
  for (let impression = 0; impression + 1 < offsets.length; impression++) {
    const [from, to] = [offsets[impression], offsets[impression + 1]];
    const clicks: number[] = [];
    for (let index = from; index < to; index++) if (labels[index]) clicks.push(ranks[index]);
    if (clicks.length === 0) continue;
    if (clicks.length > 1) clicks.sort((left, right) => left - right);
    for (const { metric, values } of columns) values[impression] = metric(clicks, to - from);
  }
  return {
    ...Object.fromEntries(columns.map(({ name, values }) => [name, meanOfDefined(values)])),
    byImpression: Object.fromEntries(columns.map(({ name, values }) => [name, values])),
    ranks,
  } as RankMetrics<Name>;
}

/** MIND's four metrics. */
export function rankingMetrics(
  input: OutcomesInput,
  options: SeedOptions = {},
): RankMetrics<keyof typeof MIND_METRICS> {
  return measure(input, MIND_METRICS, options);
}

/** Precision divides by k, also where an impression has fewer candidates. The first click's rank is not cut at k. */
export function topKMetrics(
  input: OutcomesInput,
  k: number,
  options: SeedOptions = {},
): RankMetrics<'precision' | 'recall' | 'hitRate' | 'ndcg' | 'firstClickReciprocalRank'> {
  checkInteger('k', k);
  return measure(
    input,
    {
      precision: (clicks) => hitsAt(clicks, k) / k,
      recall: (clicks) => hitsAt(clicks, k) / clicks.length,
      hitRate: ([first]) => Number(first <= k),
      ndcg: ndcgAt(k),
      firstClickReciprocalRank: ([first]) => 1 / first,
    },
    options,
  );
}

/** MAP: the mean, over an impression's clicks, of the precision among all that score at least as high. */
export function meanAveragePrecision(input: OutcomesInput): number {
  const { offsets, labels, scores } = toOutcomes(input);
  const ranks = rankCandidates(offsets, scores, 1);
  const order = new Int32Array(ranks.length);
  const averagePrecision = (from: number, to: number): number => {
    for (let index = from; index < to; index++) order[from + ranks[index] - 1] = index;
    let [clicks, counted, sum] = [0, 0, 0];
    for (let index = from; index < to; index++) {
      clicks += labels[order[index]];
      if (index + 1 < to && scores[order[index + 1]] === scores[order[index]]) continue;
      sum += ((clicks - counted) * clicks) / (index + 1 - from);
      counted = clicks;
    }
    return sum / clicks;
  };
  return meanOfDefined(eachImpression(offsets, averagePrecision));
}

/** MIND's MRR of one impression. */
export function mrr(labels: Labels, scores: Scores, options?: SeedOptions): number {
  return rankingMetrics([{ labels, scores }], options).mrr;
}

/** nDCG at k of one impression. */
export function ndcg(labels: Labels, scores: Scores, k: number, options?: SeedOptions): number {
  return topKMetrics([{ labels, scores }], k, options).ndcg;
}
