import { hasTimes, listAt, type Impressions } from '@newsloom/core';
import type { Split } from '@newsloom/datasets';
import { visitsOf } from '@newsloom/models';
import type { Replayed } from '@newsloom/recommender';

const MAX_VISITS = 20_000;
const HOUR = 3_600_000;

/** The rule that every replay is compared with. */
export const REPLAY_BASELINE = 'most-clicked';

export const REPLAY_METRICS = {
  hitRate10: 'Hit rate@10',
  mrr10: 'MRR@10',
  recall: "Sources' recall",
  coverage: 'Coverage',
  diversity: 'Diversity',
  medianAgeHours: 'Median age, hours',
};
export type ReplayMetrics = Record<keyof typeof REPLAY_METRICS, number>;

export const canReplay = ({ train, test, method }: Split): boolean =>
  method !== 'random' && hasTimes(train) && hasTimes(test);

/** The test part's visits, which are the same for every run. */
export function testVisits({ train, validation, test }: Split): Impressions {
  return visitsOf([train, validation, test], test, { limit: MAX_VISITS });
}

/** For each visit: whether a click is in its list, and 1 / the rank of the first, or 0. */
export function scoreVisits(
  { lists }: Pick<Replayed, 'lists'>,
  visits: Impressions,
): Record<'hitRate10' | 'mrr10', Float64Array> {
  const mrr10 = Float64Array.from(visits.ids, (_, visit) => {
    const place = listAt(lists, visit).findIndex((row) => listAt(visits.candidates, visit).includes(row));
    return place < 0 ? 0 : 1 / (place + 1);
  });
  return { hitRate10: mrr10.map(Math.sign), mrr10 };
}

export function medianHours(ages: Float64Array): number {
  const sorted = ages.toSorted();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2 / HOUR;
}
