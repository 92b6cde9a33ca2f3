import swagger from '@fastify/swagger';
import { InputError, isInputError, parseOptions } from '@newsloom/core';
import { type TrainedModel } from '@newsloom/recommender';
import { SqliteStore, StoreError, type Store } from '@newsloom/storage';
import Fastify, { type FastifyError, type FastifyInstance } from 'fastify';
import type { AddressInfo } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import type { z } from 'zod';
import { checkAccess, gate } from './access';
import { LIMITS } from './limits';
import { openApiOptions } from './openapi';
import { addRoutes } from './routes';
import { Service } from './service';

export interface ServeOptions {
  /** The SQLite file for articles and events. It is made if it is absent. Or any store, which `close` then closes. */
  database: string | Store;
  /** Default 127.0.0.1. Any other than loopback needs `apiKey`. */
  host?: string;
  /** Default 8080; 0 for any free one. */
  port?: number;
  apiKey?: string;
}

export interface Server {
  url: string;
  /** Gives the requests under way 3 s to finish, and closes the database. */
  close(): Promise<void>;
}

/** Connections that are still open this long after `close` are cut. */
const GRACE_MILLISECONDS = 3000;

const LISTENING_PROBLEMS: Record<string, string | undefined> = {
  EADDRINUSE: 'the port is taken',
  EACCES: 'permission denied',
  EADDRNOTAVAIL: 'this machine has no such address',
  ENOTFOUND: 'no such host',
};

async function createApp(service: Service, apiKey: string | undefined): Promise<FastifyInstance> {
  const app = Fastify({
    bodyLimit: LIMITS.bodyBytes,
    requestTimeout: 60_000,
    routerOptions: { maxParamLength: 4096 },
  });
  // A page on another site can send text without asking first, but not JSON.
  app.removeContentTypeParser('text/plain');
  app.setValidatorCompiler(({ schema }) => (given) => {
    try {
      return { value: parseOptions('', schema as z.ZodType, given) };
    } catch (error) {
      return { error: new InputError((error as Error).message.replace(/^Options/, 'The body')) };
    }
  });
  app.setSerializerCompiler(() => JSON.stringify);
  app.setNotFoundHandler((_, reply) =>
    reply.code(404).send({ error: 'No such route. /openapi.json lists them.' }),
  );
  app.setErrorHandler<FastifyError>((error, _, reply) => {
    const status = error.statusCode ?? (error instanceof StoreError ? 503 : isInputError(error) ? 400 : 500);
    if (status >= 500) console.error(status === 503 ? error.message : error);
    const messages: Record<number, string | undefined> = {
      413: `The body is longer than the limit of ${LIMITS.bodyBytes} bytes.`,
      415: 'Content-Type: expected application/json.',
      500: 'The service failed. Its log has the cause.',
    };
    return reply.code(status).send({ error: messages[status] ?? error.message });
  });
  const refusalOf = gate(apiKey);
  app.addHook('onRequest', (request, reply, done) => {
    const refusal = refusalOf(request);
    // Many clients name a content type on every request, also without a body.
    if (
      request.method === 'DELETE' &&
      !request.headers['transfer-encoding'] &&
      !Number(request.headers['content-length'])
    )
      delete request.raw.headers['content-type'];
    reply.headers({ 'x-content-type-options': 'nosniff', 'cache-control': 'no-store' });
    if (!refusal) return done();
    if (refusal.status === 401) reply.header('www-authenticate', 'Bearer');
    reply.code(refusal.status).send({ error: refusal.error });
  });
  await app.register(swagger, openApiOptions(apiKey !== undefined));
  addRoutes(app, service);
  return app;
}

/** Give it a model as it was trained or loaded: the database's articles and events are applied to it first. */
export async function serve(
  model: TrainedModel,
  { database, host = '127.0.0.1', port = 8080, apiKey }: ServeOptions,
): Promise<Server> {
  checkAccess(host, apiKey);
  const store = typeof database === 'string' ? new SqliteStore(database) : database;
  try {
    const service = new Service(model, store);
    await service.start();
    const app = await createApp(service, apiKey);
    await app.listen({ host, port });
    // A failure here comes again when an article needs the linker.
    void setImmediate()
      .then(() => model.warmUp())
      .catch(() => undefined);
    const close = async (): Promise<void> => {
      // A connection whose request ends in the meantime would otherwise stay open for its next one.
      const sweep = setInterval(() => app.server.closeIdleConnections(), 50);
      const deadline = setTimeout(() => app.server.closeAllConnections(), GRACE_MILLISECONDS);
      await app.close();
      for (const timer of [sweep, deadline]) clearTimeout(timer);
      await service.close();
    };
    return {
      url: `http://${host.includes(':') ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`,
      close,
    };
  } catch (error) {
    await store.close();
    const problem = LISTENING_PROBLEMS[(error as NodeJS.ErrnoException).code ?? ''];
    throw problem ? new InputError(`Cannot listen on ${host}:${port}: ${problem}.`) : error;
  }
}
