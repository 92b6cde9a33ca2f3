import { checkInteger, Random, range } from '@newsloom/core';
import { aucWithin, meanOverImpressions } from './auc';
import { toOutcomes, type Labels, type OutcomesInput, type Scores } from './outcomes';

/** Up to this length, insertion is quicker than the built-in sort. */
const SHORT_LIST = 96;

/** Each candidate's rank within its impression, from 1. Ties fall in a seeded random order, since position can carry the label. */
function rankCandidates(offsets: ArrayLike<number>, scores: Scores, seed: number = 1): Int32Array {
  const random = new Random(seed, scores.length);
  const ranks = new Int32Array(scores.length);
  const positions = range(scores.length);
  const sorted = new Float64Array(SHORT_LIST);
  for (let impression = 0; impression + 1 < offsets.length; impression++) {
    // Both sorts are stable, so ties keep the shuffled order.
    const order = random.shuffle(positions.subarray(offsets[impression], offsets[impression + 1]));
    if (order.length > SHORT_LIST) order.sort((left, right) => scores[right] - scores[left]);
    for (let next = 0; order.length <= SHORT_LIST && next < order.length; next++) {
      const candidate = order[next];
      const score = scores[candidate];
      let at = next;
      for (; at > 0 && sorted[at - 1] < score; at--) {
        sorted[at] = sorted[at - 1];
        order[at] = order[at - 1];
      }
      sorted[at] = score;
      order[at] = candidate;
    }
    for (let rank = 0; rank < order.length; rank++) ranks[order[rank]] = rank + 1;
  }
  return ranks;
}

/** Σ gain(rank) over the clicks, divided by Σ ideal(1 … clicks). NaN without a click. */
function gainRatio(
  labels: Labels,
  ranks: Int32Array,
  from: number,
  to: number,
  gain: (rank: number) => number,
  ideal: (rank: number) => number,
): number {
  let [clicks, gained, possible] = [0, 0, 0];
  for (let at = from; at < to; at++) {
    if (!labels[at]) continue;
    gained += gain(ranks[at]);
    possible += ideal(++clicks);
  }
  return gained / possible;
}

/** MIND's MRR: the mean of 1 / rank over all of an impression's clicks, not the first alone. */
function meanMrr(offsets: ArrayLike<number>, labels: Labels, ranks: Int32Array): number {
  return meanOverImpressions(offsets, (from, to) =>
    gainRatio(
      labels,
      ranks,
      from,
      to,
      (rank) => 1 / rank,
      () => 1,
    ),
  );
}

/** nDCG with gain 2^label − 1 and discount log₂(rank + 1). */
function meanNdcg(offsets: ArrayLike<number>, labels: Labels, ranks: Int32Array, k: number): number {
  const discounted = (rank: number): number => (rank <= k ? 1 / Math.log2(rank + 1) : 0);
  return meanOverImpressions(offsets, (from, to) =>
    gainRatio(labels, ranks, from, to, discounted, discounted),
  );
}

export interface RankingMetrics {
  auc: number;
  mrr: number;
  ndcg5: number;
  ndcg10: number;
  /** Each candidate's rank, as a MIND submission lists it. All four metrics follow from these. */
  ranks: Int32Array;
}

/** MIND's four metrics: each computed per impression, then averaged over the impressions where it is defined. */
export function rankingMetrics(input: OutcomesInput, { seed = 1 }: { seed?: number } = {}): RankingMetrics {
  const { offsets, labels, scores } = toOutcomes(input);
  const ranks = rankCandidates(offsets, scores, seed);
  const closeness = ranks.map((rank) => -rank);
  return {
    auc: meanOverImpressions(offsets, (from, to) => aucWithin(labels, closeness, from, to)),
    mrr: meanMrr(offsets, labels, ranks),
    ndcg5: meanNdcg(offsets, labels, ranks, 5),
    ndcg10: meanNdcg(offsets, labels, ranks, 10),
    ranks,
  };
}

/** MIND's MRR of one impression. */
export function mrr(labels: Labels, scores: Scores, { seed = 1 }: { seed?: number } = {}): number {
  return rankingMetrics([{ labels, scores }], { seed }).mrr;
}

/** nDCG at k of one impression. */
export function ndcg(
  labels: Labels,
  scores: Scores,
  k: number,
  { seed = 1 }: { seed?: number } = {},
): number {
  const { ranks } = rankingMetrics([{ labels, scores }], { seed });
  return meanNdcg([0, labels.length], labels, ranks, checkInteger('k', k));
}
