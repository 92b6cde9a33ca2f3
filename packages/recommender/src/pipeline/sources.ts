import { range, type Eligibility, type Shortlist } from '@newsloom/core';
import type { Model } from '@newsloom/models';
import { bestOf } from './order';
import { toRequests } from './run';
import type { CandidateSource, Request } from './stages';

/** A ranker around a content model gets at least this many from each of its sources. */
const RANKER_CANDIDATES = 40;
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

/** A model's best of the whole catalogue: by its vectors, or else by scoring every article. Only `recent` ones need be looked at, unless it is live. */
async function bestBy(
  model: Model,
  request: Request,
  count: number,
  isEligible: Eligibility,
  recent?: number[],
): Promise<Shortlist> {
  const { vectors } = model;
  const { catalogue, controls } = request;
  const among = model.live ? undefined : recent;
  if (vectors && !among) {
    const { rows, scores } = await withTies(count, (more) =>
      vectors.top(toRequests([request], [[]]), more, isEligible, controls),
    );
    return bestOf(request, rows, scores, count);
  }
  const rows = among?.filter(isEligible) ?? range(catalogue.articles.ids.length).filter(isEligible);
  return bestOf(request, rows, await model.score(toRequests([request], [rows]), controls), count);
}

export const givenCandidates: CandidateSource = ({ candidates = [] }) => candidates;

const retrieved: CandidateSource = (request, isEligible) => {
  const { model, poolSize, time, activity, catalogue } = request;
  const rows = new Set(model.retriever?.retrieve(toRequests([request], [[]]), poolSize, isEligible));
  // A quiet site has few clicked articles. The newest make up the rest, and then any.
  if (rows.size < poolSize) for (const row of activity.newest(time, poolSize, isEligible)) rows.add(row);
  for (let row = 0; row < catalogue.articles.ids.length && rows.size < poolSize; row++)
    if (isEligible(row)) rows.add(row);
  return [...rows];
};

/** Where a request's candidates come from, if the caller gives none. */
export function catalogueSources(
  { model, poolSize, activity, time }: Request,
  recent?: number[],
): CandidateSource[] {
  if (model.retriever) return [retrieved];
  if (model.content === model)
    return [(request, isEligible) => bestBy(model, request, poolSize, isEligible, recent)];
  const count = Math.max(RANKER_CANDIDATES, poolSize);
  return [
    async (request, isEligible) => (await bestBy(model.content, request, count, isEligible, recent)).rows,
    (_, isEligible) => [
      ...activity.newest(time, count, isEligible),
      ...(model.live ? activity.popular(time, count, isEligible) : []),
    ],
  ];
}

/** The articles most like the one in the request's history. */
export async function similarArticles(request: Request, isEligible: Eligibility): Promise<Shortlist> {
  const { model, history, poolSize, controls } = request;
  const { vectors } = model;
  return vectors
    ? withTies(poolSize, (count) => vectors.similar(history[0], count, isEligible, controls))
    : bestBy(model, request, poolSize, isEligible);
}
