import type { RankQuery, Recommendation, TrainedModel } from '@newsloom/recommender';
import DataLoader from 'dataloader';
import type { FastifyInstance } from 'fastify';
import { setImmediate } from 'node:timers/promises';
import { BODIES, REPLIES } from '../schemas';
import type { Service } from '../service';
import { route } from './route';

const MAX_IN_BATCH = 64;

function now<Query extends { at?: unknown }>(query: Query): Query {
  return { ...query, at: query.at ?? new Date() };
}

/** Answers with a list and its id. Requests that arrive together are scored together, which costs little more than one. */
function listing<Query extends Pick<RankQuery, 'reader' | 'at'>>(
  service: Service,
  each: (model: TrainedModel, queries: readonly Query[]) => Promise<(Recommendation[] | Error)[]>,
): (given: { input: Query }) => Promise<object> {
  const loaders = new WeakMap<TrainedModel, DataLoader<Query, Recommendation[]>>();
  const options = {
    cache: false,
    maxBatchSize: MAX_IN_BATCH,
    batchScheduleFn: (run: () => void) => void setImmediate().then(run),
  };
  return async ({ input }) => {
    const [query, model] = [now(input), await service.modelFor(input.reader)];
    const articles = await loaders
      .getOrInsertComputed(model, () => new DataLoader((queries) => each(model, queries), options))
      .load(query);
    const answer = service.split.answerId(query.reader, [query.at, articles.map(({ id }) => id)]);
    return { answer, arm: service.split.armOf(query.reader), articles };
  };
}

export function addQueryRoutes(app: FastifyInstance, service: Service): void {
  const { arms } = service;
  route(
    app,
    'POST /recommend',
    {
      summary: 'The best articles that a reader has not read',
      operationId: 'recommend',
      input: BODIES.recommend,
      reply: REPLIES.recommended,
    },
    listing(service, (model, queries) => model.recommendEach(queries)),
  );
  route(
    app,
    'POST /rank',
    {
      summary: 'Every given candidate that is not removed or blocked, the best first',
      operationId: 'rank',
      input: BODIES.rank,
      reply: REPLIES.recommended,
    },
    listing<RankQuery>(service, (model, queries) => model.rankEach(queries)),
  );
  route(
    app,
    'POST /explain',
    {
      summary: 'Why an article suits a reader',
      operationId: 'explain',
      input: BODIES.explain,
      reply: REPLIES.explanation,
    },
    async ({ input }) => (await service.modelFor(input.reader)).explain(now(input)),
  );
  route(
    app,
    'POST /similar',
    {
      summary: 'Articles like a given one',
      operationId: 'similar',
      input: BODIES.similar,
      reply: REPLIES.similar,
    },
    async ({ input }) => ({ articles: await arms.main.similar(now(input)) }),
  );
  route(
    app,
    'POST /trending',
    {
      summary: 'The most clicked of late',
      operationId: 'trending',
      input: BODIES.trending,
      reply: REPLIES.trending,
    },
    async ({ input }) => ({ articles: await arms.main.trending(now(input)) }),
  );
  route(
    app,
    'POST /search',
    {
      summary: 'The articles whose titles have every word, the newest first',
      operationId: 'search',
      input: BODIES.search,
      reply: REPLIES.found,
    },
    async ({ input }) => ({ articles: await arms.main.search(now(input)) }),
  );
}
