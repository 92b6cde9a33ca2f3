import {
  listAt,
  meanRows,
  range,
  toLists,
  topIndices,
  unitRows,
  type Controls,
  type Eligibility,
  type Requests,
  type Shortlist,
} from '@newsloom/core';
import { DotPredictor } from '@newsloom/predictor';
import { valuesOf, type ArticleVectors } from './article-vectors';
import type { Network } from './network';
import { scoreRequests } from './scoring';

/** How many articles a model that attends by the candidate ranks, at least. */
const RETRIEVED = 500;
/** Retrieval goes by the mean of the clicks, and by each of this many of the latest. */
const LATEST_CLICKS = 5;
const CANDIDATES_PER_CALL = 4096;
const ONLY = Int32Array.of(0);

/** For a user encoder that does not attend by the candidate, so that any candidate will do. */
export function readerVector(
  network: Network,
  { encoded }: ArticleVectors,
  requests: Requests,
): Float32Array {
  return valuesOf(
    () => network.forward({ requests, chosen: ONLY, candidates: toLists([ONLY]) }, { encoded }).users,
  );
}

/** The best articles of the whole catalogue for one request. */
export async function retrieve(
  network: Network,
  vectors: ArticleVectors,
  request: Requests,
  count: number,
  isEligible: Eligibility,
  controls: Controls,
): Promise<Shortlist> {
  const { user, predictor } = network;
  const { rows: articles } = await vectors.all(controls);
  if (predictor instanceof DotPredictor && !user.usesCandidates) {
    const query = readerVector(network, vectors, request).map((value) => value * predictor.options.scale);
    return (await vectors.searchable(controls)).search(query, count, { isEligible });
  }

  let candidates = range(articles);
  if (user.usesCandidates) {
    const index = await vectors.searchable(controls);
    const clicks = unitRows(vectors.rows(listAt(network.historiesOf(request, ONLY), 0)));
    const all = range(clicks.rows);
    const near = (rows: ArrayLike<number>, most: number): number[] =>
      index.search(meanRows(clicks, toLists([rows])).data, most, { isEligible, cosine: true }).rows;
    const nearLatest = Array.from(all.subarray(-LATEST_CLICKS), (row) => near([row], RETRIEVED / 10));
    candidates = Int32Array.from(new Set([near(all, Math.max(RETRIEVED, 2 * count)), ...nearLatest].flat()));
  } else candidates = candidates.filter(isEligible);
  const scores = new Float32Array(candidates.length);
  for (let first = 0; first < candidates.length; first += CANDIDATES_PER_CALL) {
    const some = {
      ...request,
      candidates: toLists([candidates.subarray(first, first + CANDIDATES_PER_CALL)]),
    };
    scores.set(await scoreRequests(network, vectors, some, controls), first);
  }
  const best = topIndices(scores, count);
  return { rows: best.map((index) => candidates[index]), scores: best.map((index) => scores[index]) };
}
