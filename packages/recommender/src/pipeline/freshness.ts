import {
  feedbackOf,
  owners,
  type Articles,
  type Eligibility,
  type Impressions,
  type Shortlist,
} from '@newsloom/core';
import { firstSeenIn, HOUR } from '@newsloom/models';
import type { Request, Stages } from './stages';

/** An article is fresh while it is younger than the articles of this share of the log's clicks were. */
const CLICK_SHARE = 0.5;
/** A model that retrieves by clicks weighs age itself, and needs help only after a quiet day. */
const MIN_RETRIEVER_HOURS = 24;
/** Up to this many articles are quicker to score than the catalogue is to search. */
const MAX_LISTED = 400;

/** How long an article stays fresh, in hours, from how fast clicks fall with age in the logs. */
export function freshHoursOf({ publishedAt }: Articles, logs: Impressions[]): number {
  const firstSeen = firstSeenIn(logs, publishedAt.length);
  const appearedAt = (row: number): number =>
    Number.isNaN(publishedAt[row]) ? firstSeen[row] : publishedAt[row];
  const ages = Float64Array.from(
    logs
      .map(feedbackOf)
      .flatMap(({ times, clicked }) =>
        Array.from(
          owners(clicked.offsets),
          (index, entry) => times[index] - appearedAt(clicked.values[entry]),
        ),
      ),
  ).sort();
  return Math.max(1, (ages[Math.floor(CLICK_SHARE * ages.length)] ?? 0) / HOUR);
}

/** Moves some articles to the front, and keeps the order otherwise. */
export function promote({ rows, scores }: Shortlist, isFirst: Eligibility): Shortlist {
  const { true: first = [], false: rest = [] } = Object.groupBy(rows.keys(), (index) =>
    String(isFirst(rows[index])),
  );
  const order = [...first, ...rest];
  return { rows: order.map((index) => rows[index]), scores: order.map((index) => scores[index]) };
}

/**
 * Keeps a list to fresh articles. Where those are too few, they come first, and the rest are chosen as on the day when
 * there last were enough. A live model may also serve an old article that is still being read. Where few
 * articles are young enough, `recent` holds them all.
 */
export function freshnessStages(
  { activity, time, top, model }: Request,
  freshHours: number,
  isEligible: Eligibility,
): Stages & { recent?: number[] } {
  const hours = model.retriever ? Math.max(freshHours, MIN_RETRIEVER_HOURS) : freshHours;
  const appeared = (row: number): number => activity.appearedAt(row, time);
  const cutoff = time - hours * HOUR;
  const newest = activity.newest(time, 2 * top, isEligible);
  const last = newest.length === 2 * top ? appeared(newest[newest.length - 1]) : NaN;
  const since = last >= cutoff ? cutoff : last - hours * HOUR;
  const { counts } = activity.at(time);
  const isStillRead = (row: number): boolean => model.live !== undefined && counts.lastClicked(row) >= cutoff;
  const filters: Stages['filters'] =
    model.retriever || Number.isNaN(since) ? [] : [() => (row) => appeared(row) >= since || isStillRead(row)];
  const latest = filters.length > 0 ? activity.newest(time, MAX_LISTED, () => true) : [];
  const isWhole =
    filters.length > 0 && (latest.length < MAX_LISTED || appeared(latest[MAX_LISTED - 1]) < since);
  const recent = isWhole ? latest : undefined;
  if (last >= cutoff) return { sources: [], filters, rerankers: [], recent };
  const isFresh = (row: number): boolean => appeared(row) >= cutoff || isStillRead(row);
  const fresh = newest.filter(isFresh);
  return {
    sources: fresh.length > 0 ? [() => fresh] : [],
    filters,
    rerankers: [(list) => promote(list, isFresh)],
    recent,
  };
}
