// Which articles a request gets.
import {
  range,
  toLists,
  topIndices,
  type Controls,
  type Eligibility,
  type Recommender,
  type Requests,
  type Shortlist,
} from '@newsloom/core';
import { scoreChecked, TrendingRecommender, shortlistOf, withCandidates } from '@newsloom/models';
import type { State } from './state';

/** A live model ranks this many from its content model, as many that are trending, and as many of the newest. */
const LIVE_CANDIDATES = 60;

/** When an article was published, or else first seen; NaN for neither. */
export function timeOf({ shelf, trending }: State, row: number): number {
  const published = shelf.catalogue.articles.publishedAt[row];
  return Number.isNaN(published) ? trending.recommender.counts.firstShown(row) : published;
}

export async function bestOf(
  model: Recommender,
  request: Requests,
  candidates: ArrayLike<number>,
  count: number,
  controls: Controls,
): Promise<Shortlist> {
  const { scores } = await scoreChecked(model, withCandidates(request, candidates), controls);
  return shortlistOf(candidates, scores, count);
}

/** Only articles that have been shown can be trending. */
async function trendingRows(
  { trending: { recommender } }: State,
  request: Requests,
  count: number,
  isEligible: Eligibility,
): Promise<number[]> {
  return (await bestOf(recommender, request, [...recommender.counts.articles].filter(isEligible), count, {}))
    .rows;
}

/** An earlier candidate wins a tie, so the trending ones go first. */
export async function trendingFirst(
  state: State,
  request: Requests,
  candidates: Int32Array,
  count: number,
): Promise<Int32Array> {
  const given = new Set(candidates);
  const first = await trendingRows(state, request, count, (row) => given.has(row));
  for (const row of first) given.delete(row);
  return toLists([first, [...given]]).values;
}

/** Articles that were never shown all tie, so a few of them stand for the rest: the newest, or else the first. */
function shownAndSome(state: State, count: number, isEligible: Eligibility): number[] {
  const { counts } = state.trending.recommender;
  const isUnseen = (row: number): boolean => Number.isNaN(counts.firstShown(row)) && isEligible(row);
  const unseen = new Set(newest(state, count, isUnseen));
  for (let row = 0; row < state.shelf.size && unseen.size < count; row++) if (isUnseen(row)) unseen.add(row);
  return [...[...counts.articles].filter(isEligible), ...unseen];
}

async function ofCatalogue(
  state: State,
  model: Recommender,
  request: Requests,
  count: number,
  isEligible: Eligibility,
  controls: Controls,
): Promise<Shortlist> {
  if (model.top) return model.top(request, count, isEligible, controls);
  if (model instanceof TrendingRecommender)
    return bestOf(model, request, shownAndSome(state, count, isEligible), count, controls);
  const candidates = await trendingFirst(state, request, range(state.shelf.size).filter(isEligible), count);
  return bestOf(model, request, candidates, count, controls);
}

/** The best of the whole catalogue. */
export async function choose(
  state: State,
  model: Recommender,
  request: Requests,
  count: number,
  isEligible: Eligibility,
  controls: Controls,
): Promise<Shortlist> {
  const { content } = model;
  if (!content) return ofCatalogue(state, model, request, count, isEligible, controls);
  const most = Math.max(LIVE_CANDIDATES, count);
  const fromContent = async (holds: Eligibility): Promise<number[]> =>
    (await ofCatalogue(state, content, request, most, holds, controls)).rows;
  // An article of unknown age would pass for a new one, so those come in only where too few others are left.
  const dated = await fromContent((row) => !Number.isNaN(timeOf(state, row)) && isEligible(row));
  const sources = [
    dated.length < count ? await fromContent(isEligible) : dated,
    await trendingRows(state, request, most, isEligible),
    newest(state, most, isEligible),
  ];
  return bestOf(model, request, [...new Set(sources.flat())], count, controls);
}

function newest({ shelf }: State, count: number, isEligible: Eligibility): number[] {
  const { publishedAt } = shelf.catalogue.articles;
  return topIndices(publishedAt, count, isEligible);
}
