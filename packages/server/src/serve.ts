import { checkNumber, checksumOf, InputError } from '@newsloom/core';
import type { LoadOptions, TrainedModel } from '@newsloom/recommender';
import { nameOf, openStore, type Store } from '@newsloom/storage';
import type { FastifyInstance } from 'fastify';
import type { AddressInfo } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { checkAccess } from './access';
import { addRoutes, createApp, type LogOptions } from './app';
import { Service } from './service';
import { MAIN_ARM, Split } from './split';
import { checkOrigins } from './tokens';

export interface ServeOptions extends LoadOptions, LogOptions {
  /** A SQLite file, which is made if it is absent, or a PostgreSQL address. Or any store, which `close` then closes. */
  database: string | Store;
  /** Default 127.0.0.1. Any other than loopback needs `apiKey`. */
  host?: string;
  /** Default 8080; 0 for any free one. */
  port?: number;
  apiKey?: string;
  /** The sites whose pages may call with a reader's token. */
  origins?: readonly string[];
  /** Further models by name, each for a share of the readers. */
  arms?: Record<string, { model: TrainedModel | string; share?: number }>;
  /** Older events are deleted. Default: none is. */
  retainDays?: number;
}

export interface Server {
  url: string;
  /** The service's own log. */
  log: Record<'info' | 'warn' | 'error', (details: object, message: string) => void>;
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

async function listen(app: FastifyInstance, host: string, port: number): Promise<string> {
  await app.listen({ host, port, listenTextResolver: () => 'Starting' }).catch((error) => {
    const problem = LISTENING_PROBLEMS[error.code];
    throw problem ? new InputError(`Cannot listen on ${host}:${port}: ${problem}.`) : error;
  });
  return `http://${host.includes(':') ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`;
}

/**
 * Give it a model as it was trained or loaded: the database's articles and events are applied to it first. Given a model's
 * path instead, it keeps a snapshot beside that file, and takes in any new model that replaces it.
 */
export async function serve(model: TrainedModel | string, options: ServeOptions): Promise<Server> {
  const { database, host = '127.0.0.1', port = 8080, apiKey, retainDays, parts, backend, threads } = options;
  checkAccess(host, apiKey);
  if (retainDays !== undefined) checkNumber('retainDays', retainDays, 1, Infinity);
  const origins = checkOrigins(options.origins ?? [], apiKey);
  const arms = Object.entries(options.arms ?? {});
  const split = new Split(Object.fromEntries(arms.map(([name, { share }]) => [name, share])));
  const models = { ...Object.fromEntries(arms.map(([name, arm]) => [name, arm.model])), [MAIN_ARM]: model };
  const given = Object.values(models);
  // A mistyped path should leave no database behind.
  for (const own of given) if (typeof own === 'string') await checksumOf(own);
  if (given.some((own, index) => typeof own !== 'string' && given.indexOf(own) < index))
    throw new InputError('Each arm needs a model of its own. Load the file once for each.');

  const app = createApp(options);
  const store = typeof database === 'string' ? await openStore(database) : database;
  const service = new Service(store, split, app.log, { parts, backend, threads });
  const close = async (): Promise<void> => {
    service.isReady = false;
    // A connection whose request ends in the meantime would otherwise stay open for its next one.
    const sweep = setInterval(() => app.server.closeIdleConnections(), 50);
    const deadline = setTimeout(() => app.server.closeAllConnections(), GRACE_MILLISECONDS);
    await app.close();
    for (const timer of [sweep, deadline]) clearTimeout(timer);
    await service.close();
  };
  try {
    await addRoutes(app, service, apiKey, origins);
    const url = await listen(app, host, port);
    await service.start(models, retainDays);
    const place = typeof database === 'string' ? nameOf(database) : 'a store of your own';
    app.log.info(
      { url },
      `Serving ${service.arms.main.info.settings.name} at ${url}, with articles and events in ${place}`,
    );
    // A failure here comes again when an article needs the linker.
    for (const own of service.arms.models)
      void setImmediate()
        .then(() => own.warmUp({ texts: true }))
        .catch(() => undefined);
    return { url, log: app.log, close };
  } catch (error) {
    await close();
    throw error;
  }
}
