import type { FastifyInstance, FastifyReply } from 'fastify';
import { idSchema } from '@newsloom/recommender';
import { z } from 'zod';
import { REPLIES } from '../schemas';

export interface Route<Input extends z.ZodType> {
  summary: string;
  /** The name of a generated client's method. */
  operationId: string;
  /** The body, or for a GET the query string. */
  input?: Input;
  reply: z.ZodType;
}

/** Adds a route such as `GET /articles/:id`. */
export function route<Input extends z.ZodType>(
  app: FastifyInstance,
  line: `${'GET' | 'POST' | 'PUT' | 'DELETE'} /${string}`,
  { input, reply, ...description }: Route<Input>,
  answer: (given: { input: z.output<Input>; id: string; reply: FastifyReply }) => Promise<object> | object,
): void {
  const [method, url] = line.split(' ');
  const schema = {
    ...description,
    ...(input && { [method === 'GET' ? 'querystring' : 'body']: input }),
    ...(url.includes(':id') && { params: z.object({ id: idSchema }) }),
    response: { 200: reply, '4xx': REPLIES.error, 503: REPLIES.error },
  };
  app.route<{ Params: { id: string } }>({
    method,
    url,
    schema,
    handler: async ({ body, query, params: { id } }, reply) =>
      answer({ input: (method === 'GET' ? query : body) as never, id, reply }),
  });
}
