// Who may call the service with every right.
import { InputError } from '@newsloom/core';
import type { FastifyRequest } from 'fastify';
import { hash, timingSafeEqual } from 'node:crypto';
import { Refusal } from './refusal';

const MIN_KEY_LENGTH = 16;
const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i;
const PROXY_HEADER = /^(forwarded|via|x-(forwarded|original|envoy)-.*|.*(real|client|connecting)-ip)$/;
/** These say nothing of readers or articles. */
const OPEN_ROUTE = /^\/(health(\/\w+)?|openapi\.json)?$/;

export function checkAccess(host: string, apiKey: string | undefined): void {
  if (apiKey === undefined && !LOOPBACK.test(host))
    throw new InputError(
      `Anyone who reaches ${host || 'every address'} could read and erase clicks, so it needs an API key. Set NEWSLOOM_API_KEY, or pass apiKey.`,
    );
  if (apiKey !== undefined && !new RegExp(`^[!-~]{${MIN_KEY_LENGTH},}$`).test(apiKey))
    throw new InputError(`An API key needs at least ${MIN_KEY_LENGTH} characters of ASCII, without spaces.`);
}

export function credentialOf({ headers }: FastifyRequest): string {
  return /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1] ?? String(headers['x-api-key'] ?? '');
}

function isFromAnotherSite({ headers }: FastifyRequest): boolean {
  const site = headers['sec-fetch-site'];
  if (site !== undefined) return site !== 'same-origin' && site !== 'none';
  return headers.origin !== undefined && headers.origin.replace(/^https?:\/\//, '') !== headers.host;
}

/** A plain `proxy_pass` of nginx adds no header, but speaks HTTP/1.0. */
function isForwarded({ headers, raw }: FastifyRequest): boolean {
  return raw.httpVersion === '1.0' || Object.keys(headers).some((name) => PROXY_HEADER.test(name));
}

/** Gives why a request is refused, if it is. */
export function gate(apiKey: string | undefined): (request: FastifyRequest) => Refusal | undefined {
  const expected = hash('sha256', apiKey ?? '', 'buffer');
  return (request) => {
    const { url = 'unknown' } = request.routeOptions;
    // Another site can point a name of its own at loopback, and the browser then takes the service for that site.
    if (apiKey === undefined && !LOOPBACK.test(request.hostname))
      return new Refusal(403, 'Host: without an API key, only a loopback name is served.');
    if (apiKey === undefined && isForwarded(request))
      return new Refusal(
        403,
        'A request that came through a proxy needs an API key. Start the service with one.',
      );
    if (isFromAnotherSite(request) && url !== '/')
      return new Refusal(403, "Origin: another site's page may not call this service.");
    if (apiKey === undefined || OPEN_ROUTE.test(url)) return undefined;
    if (timingSafeEqual(hash('sha256', credentialOf(request), 'buffer'), expected)) return undefined;
    return new Refusal(401, 'Authorization: expected "Bearer" and the API key.');
  };
}
