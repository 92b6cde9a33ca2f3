// What readers do, and what is kept of it.
import { InputError } from '@newsloom/core';
import { timeSchema } from '@newsloom/recommender';
import type { FastifyInstance } from 'fastify';
import { Readable } from 'node:stream';
import type { Counter } from 'prom-client';
import { z } from 'zod';
import { readOut } from '../experiment';
import { eventLines, inPieces } from '../export';
import { BODIES, REPLIES } from '../schemas';
import type { Service } from '../service';
import { signToken } from '../tokens';
import { route } from './route';

const period = z.strictObject({ from: timeSchema.optional(), until: timeSchema.optional() });

export function addReaderRoutes(
  app: FastifyInstance,
  service: Service,
  counter: Counter<'type'>,
  tokenKey: string | undefined,
): void {
  const { arms, store, split } = service;
  route(
    app,
    'POST /events',
    {
      summary: 'Record impressions and clicks',
      operationId: 'recordEvents',
      input: BODIES.events,
      reply: REPLIES.recorded,
    },
    async ({ input: { events } }) => {
      const fresh = await service.record(events);
      for (const { type } of fresh) counter.inc({ type });
      return { recorded: fresh.length, repeated: events.length - fresh.length };
    },
  );
  route(
    app,
    'DELETE /readers/:id',
    { summary: "Erase a reader's events and history", operationId: 'eraseReader', reply: REPLIES.done },
    async ({ id }) => {
      await service.eraseReader(id);
      return {};
    },
  );
  route(
    app,
    'POST /tokens',
    {
      summary: "A token for one reader's browser",
      operationId: 'createToken',
      input: BODIES.tokens,
      reply: REPLIES.token,
    },
    async ({ input: { reader, seconds } }) => {
      if (tokenKey === undefined)
        throw new InputError('Tokens need a service that was started with an API key and origins.');
      const expires = new Date(Date.now() + 1000 * seconds);
      return { token: await signToken(tokenKey, reader, expires), expires };
    },
  );
  route(
    app,
    'GET /experiment',
    { summary: "Each arm's click rate", operationId: 'experiment', input: period, reply: REPLIES.experiment },
    async ({ input: { from, until } }) => ({
      arms: await readOut(store, split, from?.getTime(), until?.getTime()),
    }),
  );

  const exports = [
    ['events', 'exportEvents', 'The events and histories', () => eventLines(arms.main, store)],
    ['articles', 'exportArticles', 'The articles', () => [arms.main.articleLines()]],
  ] as const;
  for (const [name, operationId, what, lines] of exports)
    app.get(
      `/export/${name}.jsonl`,
      {
        schema: {
          summary: `${what}, as bench and train read them`,
          operationId,
          produces: ['application/x-ndjson'],
          response: { 200: z.string() },
        },
      },
      (_, reply) => reply.type('application/x-ndjson').send(Readable.from(inPieces(lines()))),
    );
}
