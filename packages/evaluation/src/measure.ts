import type { Labelled } from '@newsloom/datasets';
import { meanAveragePrecision, rankingMetrics, topKMetrics } from '@newsloom/metrics';

/** How long a list is, for the metrics at k and those beyond accuracy. */
export const LIST_LENGTH = 5;

export const RANK_METRICS = {
  auc: 'AUC',
  mrr: 'MRR',
  ndcg5: 'nDCG@5',
  ndcg10: 'nDCG@10',
  precision5: 'Precision@5',
  recall5: 'Recall@5',
  hitRate5: 'Hit rate@5',
  map: 'MAP',
  firstClickReciprocalRank: 'First-click RR',
};
export type RankMetric = keyof typeof RANK_METRICS;

/** The metrics that need only ranks. Ties are broken once, by the seed, for every metric and the prediction file. */
export function measureRanks(
  { candidates: { offsets }, labels }: Labelled,
  scores: ArrayLike<number>,
  seed: number,
): { metrics: Record<RankMetric, number>; ranks: Int32Array; aucs: Float64Array } {
  const { ranks, byImpression, ...ranking } = rankingMetrics({ offsets, labels, scores }, { seed });
  const ranked = { offsets, labels, scores: ranks.map((rank) => -rank) };
  const top = topKMetrics(ranked, LIST_LENGTH);
  const metrics = {
    ...ranking,
    precision5: top.precision,
    recall5: top.recall,
    hitRate5: top.hitRate,
    map: meanAveragePrecision(ranked),
    firstClickReciprocalRank: top.firstClickReciprocalRank,
  };
  return { metrics, ranks, aucs: byImpression.auc };
}
