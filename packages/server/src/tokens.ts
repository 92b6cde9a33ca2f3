// What one reader's browser may do, with a token from the publisher's server.
import cors from '@fastify/cors';
import rateLimit from '@fastify/rate-limit';
import { InputError, quote } from '@newsloom/core';
import { idSchema } from '@newsloom/recommender';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { jwtVerify, SignJWT } from 'jose';
import { hash } from 'node:crypto';
import { credentialOf } from './access';
import { BROWSER_LIMITS } from './limits';
import { Refusal } from './refusal';
import type { GivenEvent } from './schemas';

const AUDIENCE = 'newsloom';
const TOKEN = /^eyJ[\w-]+\.[\w-]+\.[\w-]*$/;
/** `at` would show what is under embargo, and `time` would rewrite the past. */
const BARRED_FIELDS = ['at', 'history', 'time'];

export function signToken(apiKey: string, reader: string, expires: Date): Promise<string> {
  return new SignJWT({ sub: reader, aud: AUDIENCE })
    .setProtectedHeader({ alg: 'HS256' })
    .setExpirationTime(expires)
    .sign(Buffer.from(apiKey));
}

async function readerOf(token: string, apiKey: string): Promise<string> {
  const options = { algorithms: ['HS256'], audience: AUDIENCE, requiredClaims: ['exp'] };
  const { payload } = await jwtVerify(token, Buffer.from(apiKey), options).catch((error) => {
    throw new Refusal(401, `Authorization: the token is not valid: ${error.message}.`);
  });
  if (Number(payload.exp) > Date.now() / 1000 + BROWSER_LIMITS.tokenSeconds + 60)
    throw new Refusal(401, `Authorization: a token may last ${BROWSER_LIMITS.tokenSeconds} seconds at most.`);
  if (!idSchema.safeParse(payload.sub).success)
    throw new Refusal(401, 'Authorization: the token needs a reader\'s id as "sub".');
  return payload.sub as string;
}

export function checkOrigins(origins: readonly string[], apiKey: string | undefined): string[] {
  if (origins.length > 0 && apiKey === undefined)
    throw new InputError(
      'Tokens are signed with the API key, so origins need one. Set NEWSLOOM_API_KEY, or pass apiKey.',
    );
  return origins.map((given) => {
    const url = URL.parse(given);
    if (url && /^https?:$/.test(url.protocol) && !given.includes('*')) return url.origin;
    throw new InputError(`origins: expected one like https://news.example, not ${quote(given)}.`);
  });
}

/** A query or an event, as the token's reader's. */
function asOwn(given: unknown, reader: string): unknown {
  if (typeof given !== 'object' || given === null) return given;
  const barred = BARRED_FIELDS.find((field) => field in given);
  if (barred) throw new Refusal(403, `${barred}: a token may not set this.`);
  if ('reader' in given && given.reader !== reader)
    throw new Refusal(403, 'reader: the token is for another.');
  return { ...given, reader };
}

/** So that no reader can take another's ids, add articles, or click one to the top. */
function confine(event: GivenEvent, hasArticle: (id: string) => boolean): GivenEvent {
  const own = (...parts: string[]): string =>
    hash('sha256', JSON.stringify([event.reader, ...parts]), 'base64url').slice(0, 22);
  const articles = event.type === 'click' ? [event.article] : event.articles;
  const unknown = articles.find((id) => !hasArticle(id));
  if (unknown !== undefined) throw new InputError(`events: no article has the id ${quote(unknown)}.`);
  if (articles.length > BROWSER_LIMITS.articles || new Set(articles).size < articles.length)
    throw new InputError(
      `events: with a token, an impression has up to ${BROWSER_LIMITS.articles} different articles.`,
    );
  if (event.type === 'impression') return { ...event, id: own('impression', event.id) };
  return {
    ...event,
    id: own('click', event.article),
    impression: event.impression && own('impression', event.impression),
  };
}

/** Sets the app up for browsers. Gives a check for the requests that carry a token, which gives undefined for any other. */
export async function allowTokens(
  app: FastifyInstance,
  { apiKey, origins, hasArticle }: { apiKey: string; origins: string[]; hasArticle(id: string): boolean },
): Promise<(request: FastifyRequest) => Promise<void> | undefined> {
  const readers = new WeakMap<FastifyRequest, string>();
  await app.register(cors, {
    origin: origins,
    methods: ['POST'],
    exposedHeaders: ['retry-after'],
    maxAge: 7200,
  });
  await app.register(rateLimit, { global: false, cache: 100_000 });
  const count = app.createRateLimit({
    max: BROWSER_LIMITS.requestsPerMinute,
    timeWindow: 60_000,
    keyGenerator: (request) => String(readers.get(request)),
  });

  app.addHook('preValidation', async (request) => {
    const reader = readers.get(request);
    if (reader === undefined) return;
    const { events } = (request.body ?? {}) as { events?: unknown };
    if (request.routeOptions.url === '/recommend') request.body = asOwn(request.body, reader);
    else if (Array.isArray(events)) {
      if (events.length > BROWSER_LIMITS.events)
        throw new InputError(`events: with a token, expected at most ${BROWSER_LIMITS.events}.`);
      Object.assign(request.body as object, { events: events.map((event) => asOwn(event, reader)) });
    }
  });
  app.addHook('preHandler', async (request) => {
    const body = request.body as { events?: GivenEvent[] };
    if (readers.has(request) && body.events)
      body.events = body.events.map((event) => confine(event, hasArticle));
  });

  async function admit(request: FastifyRequest): Promise<void> {
    const { method, headers, routeOptions } = request;
    readers.set(request, await readerOf(credentialOf(request), apiKey));
    if (!origins.includes(headers.origin ?? ''))
      throw new Refusal(403, 'Origin: a token works only from the listed origins.');
    if (method !== 'POST' || !['/recommend', '/events'].includes(routeOptions.url ?? ''))
      throw new Refusal(403, 'A token allows only POST /recommend and POST /events.');
    const limit = await count(request);
    if (!limit.isAllowed && limit.isExceeded)
      throw new Refusal(429, `A reader may make ${BROWSER_LIMITS.requestsPerMinute} requests a minute.`, {
        'retry-after': limit.ttlInSeconds,
      });
    if (!(Number(headers['content-length']) <= BROWSER_LIMITS.bodyBytes))
      throw new Refusal(
        413,
        `With a token, a body needs a Content-Length of at most ${BROWSER_LIMITS.bodyBytes}.`,
      );
  }
  return (request) =>
    TOKEN.test(credentialOf(request)) && credentialOf(request) !== apiKey ? admit(request) : undefined;
}
