// Follows the Wikidata Query Service's rules: a User-Agent with a contact, one request at a time, and Retry-After.
import { InputError, parseOptions, quote, wikidataId, type Controls } from '@newsloom/core';
import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import { version } from '../../package.json';
import { IRIS, rankOf, REDIRECT, type NameRow, type WikidataSource } from './source';

const sparqlOptions = z.strictObject({
  /** An e-mail address or a page, for the User-Agent. Wikimedia requires one. */
  contact: z.string().optional(),
  /** Ids in one query. */
  batchSize: z.int().min(1).max(10_000).default(200),
  /** The default is just beyond the service's own limit. A batch that takes longer is halved. */
  timeoutSeconds: z.number().min(0.01).max(86_400).default(65),
  /** The pause after a failure without Retry-After. It doubles each time; after a 429 it is twelve times as long. */
  pauseSeconds: z.number().min(0).default(5),
  /** Called before each pause. */
  onPause: z
    .custom<(seconds: number, reason: string) => void>(
      (value) => typeof value === 'function',
      'Expected a function',
    )
    .optional(),
});

export type SparqlOptions = z.input<typeof sparqlOptions>;

type Bindings = Record<string, { value: string; 'xml:lang'?: string }>[];

/** A failure that is worth a retry. If the batch `isTooLarge`, its halves may succeed. */
interface TransientFailure {
  reason: string;
  seconds?: number;
  isTooLarge?: boolean;
}

const MAX_FAILURES = 6;
const MAX_PAUSE_SECONDS = 3600;

function secondsIn(retryAfter: string | null): number | undefined {
  const seconds = /^\d+$/.test(retryAfter ?? '')
    ? Number(retryAfter)
    : (Date.parse(retryAfter ?? '') - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}

class Endpoint {
  private readonly url: URL;
  /** Without a query, which may hold a key. */
  readonly name: string;
  private readonly headers: Record<string, string>;
  /** Consecutive failures. */
  private failures: number = 0;

  constructor(
    address: string,
    private readonly options: z.output<typeof sparqlOptions>,
  ) {
    if (!URL.canParse(address) || !/^https?:/i.test(address))
      throw new InputError('The endpoint must be a URL that starts with http:// or https://.');
    const url = (this.url = new URL(address));
    const { contact } = options;
    if (!contact && /(^|\.)wiki(data|media)\.org$/.test(url.hostname))
      throw new InputError(
        'Wikimedia requires a way to reach you. Give an e-mail address or a page as the contact (--contact).',
      );
    if (contact && /[^ -~]|[()]/.test(contact))
      throw new InputError(`The contact ${quote(contact)} may hold only plain ASCII, without brackets.`);
    this.name = url.origin + url.pathname;
    this.headers = {
      'User-Agent': `newsloom/${version} (${contact ?? 'a graph for a news catalogue'})`,
      Accept: 'application/sparql-results+json',
    };
    if (url.username)
      this.headers.Authorization = `Basic ${Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString('base64')}`;
    [url.username, url.password] = ['', ''];
  }

  /** The rows for `?s` among the ids. */
  async select(ids: string[], pattern: string, controls: Controls): Promise<Bindings> {
    const query = `PREFIX wd: <${IRIS.entity}> SELECT ?s ?p ?o WHERE { VALUES ?s { ${ids.map((id) => `wd:${id}`).join(' ')} } ${pattern} }`;
    for (;;) {
      const answer = await this.ask(query, controls);
      if (Array.isArray(answer)) {
        this.failures = 0;
        return answer;
      }
      const halves = answer.isTooLarge && ids.length > 1;
      const seconds = answer.seconds ?? this.options.pauseSeconds * 2 ** this.failures;
      if ((!halves && ++this.failures >= MAX_FAILURES) || seconds > MAX_PAUSE_SECONDS)
        throw new Error(`${this.name}: ${answer.reason}. Run the same command later, and it resumes.`);
      this.options.onPause?.(seconds, answer.reason);
      await setTimeout(1000 * seconds, undefined, { signal: controls.signal });
      if (!halves) continue;
      const first = await this.select(ids.slice(0, ids.length >> 1), pattern, controls);
      return first.concat(await this.select(ids.slice(ids.length >> 1), pattern, controls));
    }
  }

  private async ask(query: string, { signal }: Controls): Promise<Bindings | TransientFailure> {
    const timeout = AbortSignal.timeout(1000 * this.options.timeoutSeconds);
    let response: Response | undefined;
    let body: string;
    try {
      const request = {
        method: 'POST',
        headers: this.headers,
        body: new URLSearchParams({ query }),
        redirect: 'manual' as const,
      };
      response = await fetch(this.url, {
        ...request,
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      });
      body = await response.text();
    } catch (error) {
      signal?.throwIfAborted();
      const code = ((error as Error).cause as NodeJS.ErrnoException | undefined)?.code;
      return {
        reason: timeout.aborted ? 'the query timed out' : `no answer (${code ?? (error as Error).message})`,
        isTooLarge: timeout.aborted || response !== undefined,
      };
    }
    const { status, headers } = response;
    const [reason, seconds] = [`status ${status}`, secondsIn(headers.get('Retry-After'))];
    if (status === 429) return { reason, seconds: seconds ?? 12 * this.options.pauseSeconds };
    if (status >= 500 || status === 413) return { reason, seconds, isTooLarge: ![502, 503].includes(status) };
    if (status !== 200)
      throw new InputError(`${this.name}: status ${status}, ${quote(headers.get('Location') ?? body)}.`);
    if (!body.trimStart().startsWith('{'))
      throw new InputError(`${this.name}: expected SPARQL results in JSON, found ${quote(body)}.`);
    // The service ends an answer in the middle when its time is up, and Virtuoso at a number of rows.
    const cutShort = { reason: 'the answer was cut short', isTooLarge: true };
    try {
      const { bindings } = JSON.parse(body).results;
      return Array.isArray(bindings) && !headers.has('X-SPARQL-MaxRows') ? bindings : cutShort;
    } catch {
      return cutShort;
    }
  }
}

/** An endpoint that has Wikidata's IRIs. It is the only address that is ever called. */
export function sparqlSource(address: string, options: SparqlOptions = {}): WikidataSource {
  const settings = parseOptions('', sparqlOptions, options);
  const endpoint = new Endpoint(address, settings);
  return {
    batchSize: settings.batchSize,
    identity: async () => address,
    async triples(ids, controls) {
      const pattern = `?s ?p ?o FILTER(isIRI(?o) && (STRSTARTS(STR(?p), "${IRIS.direct}P") || ?p = <${IRIS.redirect}>) && STRSTARTS(STR(?o), "${IRIS.entity}Q"))`;
      const rows = (await endpoint.select(ids, pattern, controls)).map(({ s, p, o }) =>
        [s, p, o].map((term) =>
          term?.value === IRIS.redirect ? REDIRECT : Number(wikidataId(term?.value)?.slice(1)),
        ),
      );
      return Int32Array.from(rows.filter((numbers) => numbers.every(Number.isInteger)).flat());
    },
    async names(ids, language, controls) {
      const pattern = `VALUES ?p { <${IRIS.label}> <${IRIS.alias}> } ?s ?p ?o FILTER(LANG(?o) IN ("${language}", "mul"))`;
      return (await endpoint.select(ids, pattern, controls)).map(({ s, p, o }): NameRow => [
        wikidataId(s.value) ?? '',
        o.value,
        rankOf(p.value, o['xml:lang'] ?? '', language) ?? 2,
      ]);
    },
  };
}
