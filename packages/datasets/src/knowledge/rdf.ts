import { InputError, isInputError, MAX_LINE_LENGTH, readText } from '@newsloom/core';
import { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Reading } from '../reading';
import type { Quad } from './builder';

/** What stands in for a JSON-LD context that is only a URL. */
const LOCAL_CONTEXT = {
  '@vocab': 'urn:term:',
  uri: '@id',
  id: '@id',
  type: '@type',
  prefLabel: { '@id': 'http://www.w3.org/2004/02/skos/core#prefLabel', '@container': '@language' },
  name: 'http://schema.org/name',
  label: 'http://www.w3.org/2000/01/rdf-schema#label',
};

/** Comments may follow an XML file's last tag. */
const END_LENGTH = 4096;

async function parseWith(
  path: string,
  text: AsyncIterable<string>,
  parser: NodeJS.ReadWriteStream,
  onQuad: (quad: Quad) => void,
): Promise<void> {
  let isEmpty = true;
  const write = (quad: Quad, _: unknown, done: () => void): void => {
    isEmpty = false;
    onQuad(quad);
    done();
  };
  try {
    await pipeline(Readable.from(text), parser, new Writable({ objectMode: true, write }));
  } catch (error) {
    if (isInputError(error)) throw error;
    const { message, context } = error as Error & { context?: { line?: number } };
    throw new InputError(`${path}${context?.line ? `:${context.line}` : ''}: ${message.slice(0, 200)}`);
  }
  if (isEmpty) throw new InputError(`${path}: the file has no statements.`);
}

/** Turtle, of which N-Triples is a part. */
export async function parseRdf(
  path: string,
  text: AsyncIterable<string>,
  onQuad: (quad: Quad) => void,
): Promise<void> {
  const { StreamParser } = await import('n3');
  let pending = 0;
  async function* limited(): AsyncGenerator<string> {
    for await (const piece of text) {
      pending = piece.includes('\n') ? 0 : pending + piece.length;
      if (pending > MAX_LINE_LENGTH)
        throw new InputError(`${path}: a line is longer than the limit of ${MAX_LINE_LENGTH} characters.`);
      yield piece;
    }
    yield '\n';
  }
  return parseWith(path, limited(), new StreamParser({ format: 'text/turtle' }), onQuad);
}

export async function readJsonLd(path: string, { knowledge, notes }: Reading): Promise<void> {
  const { JsonLdParser } = await import('jsonld-streaming-parser');
  let remote: string | undefined;
  const load = async (url: string): Promise<{ '@context': object }> => {
    remote = url;
    return { '@context': LOCAL_CONTEXT };
  };
  const parser = new JsonLdParser({ documentLoader: { load }, baseIRI: 'http://local.invalid/' });
  await parseWith(path, readText(path), parser as unknown as NodeJS.ReadWriteStream, (quad) =>
    knowledge.addQuad(quad, remote !== undefined),
  );
  if (remote)
    notes.push(
      `${path} names the context ${remote}, which is not fetched. Its keys are taken as relations, and texts that are IRIs as entities.`,
    );
}

export async function readRdfXml(path: string, { knowledge }: Reading): Promise<void> {
  const { RdfXmlParser } = await import('rdfxml-streaming-parser');
  let [root, end]: [string | undefined, string] = [undefined, ''];
  async function* text(): AsyncGenerator<string> {
    for await (const piece of readText(path)) {
      root ??= /<([A-Za-z_][\w.:-]*)/.exec(piece.replace(/<!--[^]*?-->/g, ''))?.[1];
      end = (end + piece).slice(-END_LENGTH);
      yield piece;
    }
  }
  const parser = new RdfXmlParser({ baseIRI: 'http://local.invalid/' });
  await parseWith(path, text(), parser as unknown as NodeJS.ReadWriteStream, (quad) =>
    knowledge.addQuad(quad),
  );
  // The parser does not notice this.
  if (!end.includes(`</${root}`))
    throw new InputError(`${path}: the file is cut short, since it does not end with </${root}>.`);
}
