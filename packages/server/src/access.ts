import { InputError } from '@newsloom/core';
import type { FastifyRequest } from 'fastify';
import { hash, timingSafeEqual } from 'node:crypto';

const MIN_KEY_LENGTH = 16;
const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i;
/** These say nothing of readers or articles. */
const OPEN_ROUTES = new Set<string | undefined>(['/', '/health', '/openapi.json']);

export interface Refusal {
  status: 401 | 403;
  error: string;
}

export function checkAccess(host: string, apiKey: string | undefined): void {
  if (apiKey === undefined && !LOOPBACK.test(host))
    throw new InputError(
      `Anyone who reaches ${host || 'every address'} could read and erase clicks, so it needs an API key. Set NEWSLOOM_API_KEY, or pass apiKey.`,
    );
  if (apiKey !== undefined && !new RegExp(`^[!-~]{${MIN_KEY_LENGTH},}$`).test(apiKey))
    throw new InputError(`An API key needs at least ${MIN_KEY_LENGTH} characters of ASCII, without spaces.`);
}

function isFromAnotherSite({ headers }: FastifyRequest): boolean {
  const site = headers['sec-fetch-site'];
  if (site !== undefined) return site !== 'same-origin' && site !== 'none';
  return headers.origin !== undefined && headers.origin.replace(/^https?:\/\//, '') !== headers.host;
}

/** Gives why a request is refused, if it is. */
export function gate(apiKey: string | undefined): (request: FastifyRequest) => Refusal | undefined {
  const expected = hash('sha256', apiKey ?? '', 'buffer');
  return (request) => {
    const { headers, routeOptions } = request;
    // Another site can point a name of its own at loopback, and the browser then takes the service for that site.
    if (apiKey === undefined && !LOOPBACK.test(request.hostname))
      return { status: 403, error: 'Host: without an API key, only a loopback name is served.' };
    if (isFromAnotherSite(request) && routeOptions.url !== '/')
      return { status: 403, error: "Origin: another site's page may not call this service." };
    if (apiKey === undefined || OPEN_ROUTES.has(routeOptions.url)) return undefined;
    const given =
      /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1] ?? String(headers['x-api-key'] ?? '');
    if (timingSafeEqual(hash('sha256', given, 'buffer'), expected)) return undefined;
    return { status: 401, error: 'Authorization: expected "Bearer" and the API key.' };
  };
}
