import {
  fingerprint,
  InputError,
  IntBuffer,
  loadArtifact,
  parseOptions,
  quote,
  range,
  saveArtifact,
  splitControls,
  Stage,
  writeAtomically,
  type Controls,
} from '@newsloom/core';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { z } from 'zod';
import { Redirects } from './redirects';
import { REDIRECT, type NameRow, type Triples, type WikidataSource } from './source';

const graphOptions = z.strictObject({
  /** How many steps to follow from the given entities. */
  hops: z.int().min(1).max(8).default(2),
  /** The language of the labels and aliases. */
  language: z
    .string()
    .regex(/^[a-z]{2,3}(-[a-z0-9]+)*$/, 'Expected a language code such as en or pt-br')
    .default('en'),
});

export type GraphOptions = z.input<typeof graphOptions> & Controls;

export interface GraphReport {
  /** How many of the given ids are not Wikidata ids. */
  foreign: number;
  /** How many of the given Wikidata ids have no triple. */
  unknown: number;
  triples: number;
  entities: number;
  labelled: number;
}

const STORED = { kind: 'graph progress', version: 1 };
const FILES = { graph: 'graph.tsv.gz', labels: 'labels.tsv', progress: '.graph-progress' };
const ITEM = /^Q[1-9]\d{0,8}$/;
const TRIPLES_PER_WRITE = 2 ** 16;

/** Caches each batch's response in a file named by a hash of its request, so that an interrupted build resumes. */
class Fetcher {
  constructor(
    private readonly source: WikidataSource,
    private readonly folder: string,
    private readonly controls: Controls,
  ) {}

  async each<Answer>(
    title: string,
    question: unknown,
    ids: string[],
    ask: (batch: string[]) => Promise<Answer>,
    use: (answer: Answer) => void,
  ): Promise<void> {
    const [stage, identity] = [new Stage(title, ids.length, this.controls), await this.source.identity()];
    for (let first = 0; first < ids.length; first += this.source.batchSize) {
      const batch = ids.slice(first, first + this.source.batchSize);
      const path = join(this.folder, fingerprint({ identity, question, batch }));
      let answer = await loadArtifact<Answer>(path, STORED).catch(() => undefined);
      if (answer === undefined) await saveArtifact(path, STORED, (answer = await ask(batch)));
      use(answer as Answer);
      await stage.advance(batch.length);
    }
  }
}

function idsOf(letter: string, numbers: Iterable<number>): string[] {
  return Array.from(Int32Array.from(numbers).sort(), (number) => letter + number);
}

/** The triples within `hops` of the seeds, and the items that they reach. Following a redirect is no hop. */
async function crawl(
  seeds: number[],
  hops: number,
  redirects: Redirects,
  fetch: (pass: number, items: number[], use: (triples: Triples) => void) => Promise<void>,
): Promise<{ found: Triples; reached: number[] }> {
  const found = new IntBuffer();
  /** By item: how many more hops lead on from it. */
  const hopsLeft = new Map(seeds.map((seed) => [seed, hops]));
  for (let pass = 1, frontier = seeds; frontier.length > 0; pass++) {
    const next = new Set<number>();
    await fetch(pass, frontier, (triples) => {
      for (let first = 0; first < triples.length; first += 3) {
        const [head, relation, tail] = triples.subarray(first, first + 3);
        if (relation === REDIRECT) redirects.add(head, tail);
        else for (const number of [head, relation, tail]) found.push(number);
        const left = (hopsLeft.get(head) ?? 1) - Number(relation !== REDIRECT);
        if (left <= (hopsLeft.get(tail) ?? -1)) continue;
        hopsLeft.set(tail, left);
        if (left > 0) next.add(tail);
      }
    });
    frontier = [...next];
  }
  return { found: found.toArray(), reached: [...hopsLeft.keys()] };
}

/** In order and without repeats, so that every source gives the same file. */
function sortedRows(triples: Triples): Int32Array {
  const compare = (left: number, right: number): number =>
    triples[3 * left] - triples[3 * right] ||
    triples[3 * left + 1] - triples[3 * right + 1] ||
    triples[3 * left + 2] - triples[3 * right + 2];
  return range(triples.length / 3)
    .sort(compare)
    .filter((row, index, rows) => index === 0 || compare(row, rows[index - 1]) !== 0);
}

/** A gzip file may have several members. */
function* packedLines(triples: Triples, rows: Int32Array): Generator<Uint8Array> {
  for (let first = 0; first < rows.length; first += TRIPLES_PER_WRITE) {
    const lines = Array.from(
      rows.subarray(first, first + TRIPLES_PER_WRITE),
      (row) => `Q${triples[3 * row]}\tP${triples[3 * row + 1]}\tQ${triples[3 * row + 2]}\n`,
    );
    yield gzipSync(lines.join(''));
  }
}

/** An id's label first, then a line for each alias. */
function labelLines(rows: NameRow[]): string[] {
  const order = (left: string, right: string): number => Number(left > right) - Number(left < right);
  rows.sort((left, right) => order(left[0], right[0]) || left[2] - right[2] || order(left[1], right[1]));
  return [...new Set(rows.map(([id, name]) => `${id}\t${name.replace(/\s+/g, ' ').trim()}\n`))];
}

/** Writes graph.tsv.gz and labels.tsv for the entities into `folder`. After an interruption, the same call resumes. */
export async function buildGraph(
  entityIds: Iterable<string>,
  source: WikidataSource,
  folder: string,
  options: GraphOptions = {},
): Promise<GraphReport> {
  const [controls, rest] = splitControls(options);
  const { hops, language } = parseOptions('', graphOptions, rest);
  const given = [...new Set(entityIds)];
  const seeds = given.filter((id) => ITEM.test(id)).map((id) => Number(id.slice(1)));
  if (seeds.length === 0)
    throw new InputError(
      `Expected entities with Wikidata ids, such as Q42, found ${given.length > 0 ? quote(given[0]) : 'none'}.`,
    );
  const [graphPath, labelsPath, progress] = Object.values(FILES).map((name) => join(folder, name));
  // A build that was stopped between its two files may replace the first.
  const taken = [graphPath, ...(existsSync(join(progress, 'writing')) ? [] : [labelsPath])].find((path) =>
    existsSync(path),
  );
  if (taken) throw new InputError(`${taken}: the file exists. Move it, or name another folder.`);

  const fetcher = new Fetcher(source, progress, controls);
  const redirects = new Redirects(seeds);
  const { found, reached } = await crawl(seeds, hops, redirects, (pass, items, use) =>
    fetcher.each(`Hop ${pass}`, 'triples', idsOf('Q', items), (ids) => source.triples(ids, controls), use),
  );
  if (found.length === 0) {
    await rm(progress, { recursive: true, force: true });
    throw new InputError(`The source has no triple for any of the entities, such as Q${seeds[0]}.`);
  }
  const names: NameRow[] = [];
  const items = new Set(reached.map((item) => redirects.resolve(item)));
  const named = [...idsOf('Q', items), ...idsOf('P', new Set(found.filter((_, index) => index % 3 === 1)))];
  await fetcher.each(
    'Labels',
    language,
    named,
    (ids) => source.names(ids, language, controls),
    (rows) => {
      for (const [id, ...rest] of rows)
        for (const own of id[0] === 'Q' ? idsOf('Q', redirects.idsOf(Number(id.slice(1)))) : [id])
          names.push([own, ...rest]);
    },
  );

  const triples = redirects.apply(found);
  const heads = new Set(triples.filter((_, index) => index % 3 === 0));
  const rows = sortedRows(triples);
  await writeAtomically(join(progress, 'writing'), '');
  if (names.length > 0) await writeAtomically(labelsPath, labelLines(names).join(''));
  await writeAtomically(graphPath, packedLines(triples, rows));
  await rm(progress, { recursive: true, force: true });
  return {
    foreign: given.length - seeds.length,
    unknown: seeds.filter((seed) => !heads.has(seed)).length,
    triples: rows.length,
    entities: new Set([...items].flatMap((item) => redirects.idsOf(item))).size,
    labelled: new Set(names.map(([id]) => id).filter((id) => id[0] === 'Q')).size,
  };
}
