// The HTTP side: parsing, access, errors and routes.
import swagger from '@fastify/swagger';
import { InputError, isInputError, parseOptions } from '@newsloom/core';
import { StoreError } from '@newsloom/storage';
import Fastify, {
  LogController,
  type FastifyError,
  type FastifyInstance,
  type FastifyRequest,
} from 'fastify';
import type { z } from 'zod';
import { gate } from './access';
import { LIMITS } from './limits';
import { monitor } from './monitoring';
import { openApiOptions } from './openapi';
import { PAGE, PAGE_POLICY } from './page/page';
import { Refusal } from './refusal';
import { addEditingRoutes } from './routes/editing';
import { addHealthRoutes } from './routes/health';
import { addQueryRoutes } from './routes/queries';
import { addReaderRoutes } from './routes/readers';
import type { Service } from './service';
import { allowTokens } from './tokens';

export interface LogOptions {
  /** With `debug`, every request is logged. Default `warn`. */
  logLevel?: 'debug' | 'info' | 'warn' | 'error' | 'silent';
  /** Gets one line of JSON at a time. Default: standard error. */
  log?: { write(line: string): void };
}

const MESSAGES: Record<number, string | undefined> = {
  413: `The body is longer than the limit of ${LIMITS.bodyBytes} bytes.`,
  415: 'Content-Type: expected application/json.',
  500: 'The service failed. Its log has the cause.',
};

export function createApp({ logLevel = 'warn', log = process.stderr }: LogOptions): FastifyInstance {
  const app = Fastify({
    bodyLimit: LIMITS.bodyBytes,
    requestTimeout: 60_000,
    routerOptions: { maxParamLength: 4096 },
    logController: new LogController({ disableRequestLogging: true }),
    logger: {
      level: logLevel,
      stream: log,
      formatters: { level: (level) => ({ level }) },
      timestamp: () => `,"time":"${new Date().toISOString()}"`,
      // A path, or a database's details, may hold a reader's id.
      serializers: {
        req: ({ method }) => ({ method }),
        err: ({ name, message, stack = '' }) => ({ type: name, message, stack }),
      },
    },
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
    if (error instanceof Refusal)
      return reply.code(error.statusCode).headers(error.headers).send({ error: error.message });
    const status = error.statusCode ?? (error instanceof StoreError ? 503 : isInputError(error) ? 400 : 500);
    if (status === 500) app.log.error({ err: error }, 'A request failed');
    return reply.code(status).send({ error: MESSAGES[status] ?? error.message });
  });
  return app;
}

/** Many clients name a content type on every request, also without a body. */
function dropIdleContentType({ method, headers, raw }: FastifyRequest): void {
  if (method === 'DELETE' && !headers['transfer-encoding'] && !Number(headers['content-length']))
    delete raw.headers['content-type'];
}

export async function addRoutes(
  app: FastifyInstance,
  service: Service,
  apiKey: string | undefined,
  origins: string[],
): Promise<void> {
  const tokenKey = origins.length > 0 ? apiKey : undefined;
  const hasArticle = (id: string): boolean => service.arms.main.hasArticle(id);
  const admitToken =
    tokenKey === undefined ? undefined : await allowTokens(app, { apiKey: tokenKey, origins, hasArticle });
  const refusalOf = gate(apiKey);
  app.addHook('onRequest', (request, reply, done) => {
    dropIdleContentType(request);
    reply.headers({ 'x-content-type-options': 'nosniff', 'cache-control': 'no-store' });
    if (!service.isReady && request.routeOptions.url !== '/health/live')
      return done(new Refusal(503, 'The service is starting or stopping.', { 'retry-after': 1 }));
    const admission = admitToken?.(request);
    if (admission) admission.then(() => done(), done);
    else done(refusalOf(request));
  });
  await app.register(swagger, openApiOptions(apiKey !== undefined));
  const counter = monitor(app, () => service.arms.main.articleCount);
  addQueryRoutes(app, service);
  addEditingRoutes(app, service);
  addReaderRoutes(app, service, counter, tokenKey);
  addHealthRoutes(app, service);
  app.get('/openapi.json', { schema: { hide: true } }, () => app.swagger());
  app.get('/', { schema: { hide: true } }, (_, reply) =>
    reply.type('text/html; charset=utf-8').header('content-security-policy', PAGE_POLICY).send(PAGE),
  );
}
