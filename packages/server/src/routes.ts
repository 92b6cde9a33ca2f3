import { quote } from '@newsloom/core';
import { idSchema, type RankQuery, type Recommendation, type RecommendQuery } from '@newsloom/recommender';
import DataLoader from 'dataloader';
import type { FastifyInstance, FastifyReply, FastifySchema } from 'fastify';
import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { eventLines } from './export';
import { monitor } from './monitoring';
import { PAGE, PAGE_POLICY } from './page';
import { BODIES, REPLIES } from './schemas';
import type { Service } from './service';

const MAX_IN_BATCH = 64;
const PIECE_LENGTH = 2 ** 16;
/** The names of a generated client's methods, where they are not the routes'. */
const OPERATIONS: Record<string, string | undefined> = { articles: 'addArticles', events: 'recordEvents' };
const params = z.object({ id: idSchema });

function described(summary: string, reply: z.ZodType): FastifySchema {
  return { summary, response: { 200: reply, '4xx': REPLIES.error, 503: REPLIES.error } };
}

function exported(summary: string, operationId: string): FastifySchema {
  return { summary, operationId, produces: ['application/x-ndjson'], response: { 200: z.string() } };
}

/** Other requests are answered between the pieces. */
function sendLines(
  reply: FastifyReply,
  batches: AsyncIterable<Iterable<string>> | Iterable<string>[],
): FastifyReply {
  async function* pieces(): AsyncGenerator<string> {
    let piece = '';
    for await (const lines of batches)
      for (const line of lines) {
        if ((piece += line).length < PIECE_LENGTH) continue;
        yield piece;
        piece = await setImmediate('');
      }
    yield piece;
  }
  return reply.type('application/x-ndjson').send(Readable.from(pieces()));
}

export function addRoutes(app: FastifyInstance, service: Service): void {
  const { model, store } = service;
  const events = monitor(app, model);
  const post = <Name extends keyof typeof BODIES>(
    name: Name,
    schema: FastifySchema,
    answer: (body: z.output<(typeof BODIES)[Name]>) => Promise<object>,
  ): unknown =>
    app.post(
      `/${name}`,
      { schema: { ...schema, operationId: OPERATIONS[name] ?? name, body: BODIES[name] } },
      ({ body }) => answer(body as never),
    );
  const now = <Query extends { at?: Date }>(query: Query): Query => ({
    ...query,
    at: query.at ?? new Date(),
  });
  // Requests that arrive together are scored together, which costs little more than one.
  const batched = <Query>(
    each: (queries: readonly Query[]) => Promise<(Recommendation[] | Error)[]>,
  ): DataLoader<Query, Recommendation[]> =>
    new DataLoader(each, {
      cache: false,
      maxBatchSize: MAX_IN_BATCH,
      batchScheduleFn: (run) => void setImmediate().then(run),
    });
  const ranker = batched<RankQuery>((queries) => model.rankEach(queries));
  const recommender = batched<RecommendQuery>((queries) => model.recommendEach(queries));

  post(
    'recommend',
    described('The best articles that a reader has not read', REPLIES.recommended),
    async (query) => ({
      articles: await recommender.load(now(query)),
    }),
  );
  post(
    'rank',
    described('Every given candidate that is not removed, the best first', REPLIES.recommended),
    async (query) => ({
      articles: await ranker.load(now(query)),
    }),
  );
  post('similar', described('Articles like a given one', REPLIES.similar), async (query) => ({
    articles: await model.similar(now(query)),
  }));
  post('explain', described('Why an article suits a reader', REPLIES.explanation), (query) =>
    model.explain(now(query)),
  );
  post(
    'articles',
    described('Add articles, or replace those with the same ids', REPLIES.added),
    async ({ articles }) => {
      await service.addArticles(articles);
      return { added: articles.length };
    },
  );
  post('events', described('Record impressions and clicks', REPLIES.recorded), async (body) => {
    const fresh = await service.record(body.events);
    for (const { type } of fresh) events.inc({ type });
    return { recorded: fresh.length, repeated: body.events.length - fresh.length };
  });

  type ById = { Params: { id: string } };
  app.delete<ById>(
    '/articles/:id',
    {
      schema: {
        ...described('Stop recommending and ranking an article', REPLIES.done),
        operationId: 'removeArticle',
        params,
      },
    },
    async ({ params: { id } }, reply) => {
      if (!model.hasArticle(id))
        return reply.code(404).send({ error: `id: no article has the id ${quote(id)}.` });
      await service.removeArticle(id);
      return {};
    },
  );
  app.delete<ById>(
    '/readers/:id',
    {
      schema: {
        ...described("Erase a reader's events and history", REPLIES.done),
        operationId: 'eraseReader',
        params,
      },
    },
    async ({ params: { id } }) => {
      await service.eraseReader(id);
      return {};
    },
  );
  app.get(
    '/export/events.jsonl',
    { schema: exported('The events and histories, as bench and train read them', 'exportEvents') },
    (_, reply) => sendLines(reply, eventLines(model, store)),
  );
  app.get(
    '/export/articles.jsonl',
    { schema: exported('The articles, as bench and train read them', 'exportArticles') },
    (_, reply) => sendLines(reply, [model.articleLines()]),
  );
  app.get(
    '/health',
    {
      schema: {
        ...described('Whether the service is up, and can take changes', REPLIES.health),
        operationId: 'health',
      },
    },
    async (_, reply) => {
      const error = await service.problem();
      return error ? reply.code(503).send({ status: 'failing', error }) : { status: 'ok' };
    },
  );
  app.get('/openapi.json', { schema: { hide: true } }, () => app.swagger());
  app.get('/', { schema: { hide: true } }, (_, reply) =>
    reply.type('text/html; charset=utf-8').header('content-security-policy', PAGE_POLICY).send(PAGE),
  );
}
