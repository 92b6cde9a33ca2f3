import {
  InputError,
  toLists,
  type Eligibility,
  type Lists,
  type Requests,
  type Shortlist,
} from '@newsloom/core';
import { bestOf } from './order';
import type { Filter, Request, Stages } from './stages';

/** A request on its way through the pipeline. */
export interface Job {
  request: Request;
  stages: Stages;
}

/** A final list, and all that was scored for it. */
export interface Result extends Shortlist {
  candidates: ArrayLike<number>;
}

/** Requests by column, as a scorer takes them. */
export function toRequests(requests: Request[], candidates: ArrayLike<number>[]): Requests {
  const column = (key: 'liked' | 'disliked'): Lists | undefined =>
    requests[0]?.[key] && toLists(requests.map((request) => request[key] ?? []));
  return {
    readers: Int32Array.from(requests, ({ reader }) => reader),
    times: Float64Array.from(requests, ({ time }) => time),
    histories: toLists(requests.map(({ history }) => history)),
    liked: column('liked'),
    disliked: column('disliked'),
    candidates: toLists(candidates),
    isRetrieved: !requests[0]?.candidates,
  };
}

export function eligibility(filters: Filter[], request: Request): Eligibility {
  const tests = filters.map((filter) => filter(request));
  return (row) => {
    for (const test of tests) if (!test(row)) return false;
    return true;
  };
}

async function retrieve({
  request,
  stages,
}: Job): Promise<{ rows: ArrayLike<number>; scores?: ArrayLike<number> }> {
  const isEligible = eligibility(stages.filters, request);
  const count = request.catalogue.articles.ids.length;
  const found = await Array.fromAsync(stages.sources, (source) => source(request, isEligible));
  if (found.length === 1 && 'scores' in found[0]) return found[0];
  const rows = new Set<number>();
  for (const list of found.map((result) => ('rows' in result ? result.rows : result)))
    for (let index = 0; index < list.length; index++) {
      const row = list[index];
      if (!(Number.isInteger(row) && row >= 0 && row < count))
        throw new InputError(`A source gave ${JSON.stringify(row)}, which is no row of the catalogue.`);
      if (isEligible(row)) rows.add(row);
    }
  return { rows: [...rows] };
}

async function rerank(scored: Shortlist, { request, stages }: Job): Promise<Shortlist> {
  let list = scored;
  for (const reranker of stages.rerankers) {
    const allowed = new Set(list.rows);
    list = await reranker(list, request);
    if (list?.scores?.length !== list?.rows?.length || !list?.rows?.every((row) => allowed.delete(row)))
      throw new InputError(
        'A re-ranker must give { rows, scores }, with only articles of its list, each once.',
      );
  }
  return { rows: list.rows.slice(0, request.top), scores: list.scores.slice(0, request.top) };
}

/** Runs each request: retrieves, filters, scores and re-ranks. Those with one model are scored in one batch, so all or none must have `candidates`. */
export async function runPipeline(jobs: Job[]): Promise<Result[]> {
  const lists = await Array.fromAsync(jobs, async (job) => ({ job, ...(await retrieve(job)) }));
  const unscored = lists.filter(({ scores }) => !scores);
  for (const [model, batch] of Map.groupBy(unscored, ({ job }) => job.request.model)) {
    const requests = toRequests(
      batch.map(({ job }) => job.request),
      batch.map(({ rows }) => rows),
    );
    const scores = await model.score(requests, batch[0].job.request.controls);
    const { offsets } = requests.candidates;
    batch.forEach((list, index) => (list.scores = scores.slice(offsets[index], offsets[index + 1])));
  }
  return Array.fromAsync(lists, async ({ job, rows, scores = [] }) => {
    const count = job.stages.rerankers.length > 0 ? rows.length : job.request.top;
    return { ...(await rerank(bestOf(job.request, rows, scores, count), job)), candidates: rows };
  });
}
