import { range, topIndices, type Eligibility, type Shortlist } from '@newsloom/core';
import type { Model } from '@newsloom/models';
import { appearedAt } from './filters';
import { bestOf, newestFirst } from './order';
import { toRequests } from './pipeline';
import type { CandidateSource, Request } from './stages';

/** A live ranker gets at least this many from each of its sources. */
const LIVE_CANDIDATES = 60;
/** A search goes on through at most this many articles that tie for its last place. */
const MAX_TIED = 1000;

/** A search breaks ties by row, so it is widened until it holds all that tie for the last place. */
async function withTies(count: number, search: (count: number) => Promise<Shortlist>): Promise<Shortlist> {
  for (let extra = 1; ; extra *= 10) {
    const list = await search(count + extra);
    if (
      list.scores[count + extra - 1] !== list.scores[count - 1] ||
      list.rows.length < count ||
      extra >= MAX_TIED
    )
      return list;
  }
}

/** A model's best of the whole catalogue: by its vectors, or else by scoring every article. */
async function bestBy(
  model: Model,
  request: Request,
  count: number,
  isEligible: Eligibility,
): Promise<Shortlist> {
  const { vectors } = model;
  const { catalogue, controls } = request;
  if (vectors) {
    const { rows, scores } = await withTies(count, (more) =>
      vectors.top(toRequests([request], [[]]), more, isEligible, controls),
    );
    return bestOf(request, rows, scores, count);
  }
  const rows = range(catalogue.articles.ids.length).filter(isEligible);
  return bestOf(request, rows, await model.score(toRequests([request], [rows]), controls), count);
}

export const givenCandidates: CandidateSource = ({ candidates = [] }) => candidates;

const bestScored: CandidateSource = (request, isEligible) =>
  bestBy(request.model, request, request.poolSize, isEligible);

/** Only articles that have been shown or clicked can be trending. */
const trending =
  (count: number): CandidateSource =>
  (request, isEligible) => {
    const rows = request.activity.counts.articles.filter(isEligible);
    return bestOf(request, rows, rows.map(request.popularity), count).rows;
  };

function newestRows({ catalogue: { articles } }: Request, count: number, isEligible: Eligibility): number[] {
  return topIndices(articles.publishedAt, count, isEligible, (left, right) =>
    newestFirst(articles, left, right),
  );
}

const newest =
  (count: number): CandidateSource =>
  (request, isEligible) =>
    newestRows(request, count, isEligible);

/** Articles that were never shown all tie, so the newest of them stand for the rest. */
const unseen: CandidateSource = (request, isEligible) => {
  const { activity, catalogue, poolSize } = request;
  const isUnseen = (row: number): boolean => Number.isNaN(activity.counts.firstShown(row)) && isEligible(row);
  const rows = new Set(newestRows(request, poolSize, isUnseen));
  for (let row = 0; row < catalogue.articles.ids.length && rows.size < poolSize; row++)
    if (isUnseen(row)) rows.add(row);
  return [...rows];
};

/** An article of unknown age would pass for a new one, so those come in only where too few others are left. */
const bestByContent =
  (count: number): CandidateSource =>
  async (request, isEligible) => {
    const { content } = request.model;
    const dated = await bestBy(
      content,
      request,
      count,
      (row) => !Number.isNaN(appearedAt(request, row)) && isEligible(row),
    );
    return (dated.rows.length < request.poolSize ? await bestBy(content, request, count, isEligible) : dated)
      .rows;
  };

/** Where a request's candidates come from, if the caller gives none. */
export function catalogueSources({ model, poolSize }: Request): CandidateSource[] {
  const count = Math.max(LIVE_CANDIDATES, poolSize);
  if (model.content !== model) return [bestByContent(count), trending(count), newest(count)];
  return model.activity ? [trending(poolSize), unseen] : [bestScored];
}

/** The articles most like the one in the request's history. */
export const similarArticles: CandidateSource = (request, isEligible) => {
  const {
    model: { vectors },
    history,
    poolSize,
    controls,
  } = request;
  return vectors
    ? withTies(poolSize, (count) => vectors.similar(history[0], count, isEligible, controls))
    : bestScored(request, isEligible);
};
