import type { FastifyInstance } from 'fastify';
import { REPLIES } from '../schemas';
import type { Service } from '../service';
import { route } from './route';

/** Until the service is ready, every route but /health/live is refused with a 503. */
export function addHealthRoutes(app: FastifyInstance, service: Service): void {
  route(
    app,
    'GET /health/live',
    { summary: 'Whether the process runs', operationId: 'live', reply: REPLIES.ok },
    () => ({ status: 'ok' }),
  );
  route(
    app,
    'GET /health/ready',
    { summary: 'Whether it can answer queries', operationId: 'ready', reply: REPLIES.ok },
    () => ({ status: 'ok' }),
  );
  route(
    app,
    'GET /health',
    {
      summary: 'Which models are served, and whether changes can be taken',
      operationId: 'health',
      reply: REPLIES.health,
    },
    async ({ reply }) => {
      const [error, models] = [await service.problem(), service.arms.describe()];
      reply.code(error ? 503 : 200);
      return { status: error ? 'failing' : 'ok', error, model: models[0].name, models };
    },
  );
}
