import { detached, fingerprint, InputError, readText, wikidataId, type Catalogue } from '@newsloom/core';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Folder } from '../folder';
import { readRecords } from '../mind/records';
import { NEMIG_FILE } from '../nemig';
import type { Reading } from '../reading';
import { Columns, type Column } from '../tables/columns';
import { readTable, TABLE_ENDING } from '../tables/read';
import { Table, type TableReader } from '../tables/table';
import { idOf, textOf } from '../tables/values';
import { OPENKE_TRIPLES, readOpenKe } from './openke';
import { parseRdf, readJsonLd, readRdfXml } from './rdf';
import { readEntityVectors } from './vectors';

const GRAPH_FILE = new RegExp(
  `^(graph|kg|triples)(${TABLE_ENDING}|\\.(nt|ttl|jsonld|rdf|owl)(\\.gz)?$)|\\.kg(\\.gz)?$`,
  'i',
);
const RDF_FILE = /\.(nt|ttl|jsonld|rdf|owl)(\.gz)?$/i;
const LABELS_FILE = /^labels\.(tsv|csv|jsonl|parquet|xlsx)(\.gz)?$/i;
const VECTORS_FILE = /^entity_embedding\.vec(\.gz)?$/i;
/** These always have a header. */
const TYPED_TABLE = /\.(jsonl|ndjson|parquet|xlsx)(\.gz)?$/i;

const named = (stems: string, endings: string[]): Column => ({
  names: stems.split(' ').flatMap((stem) => [stem, ...endings.map((ending) => stem + ending)]),
  required: true,
});
const TRIPLES = {
  head: named('head subject source src from start node1 entity1 h s', ['id', 'entity', 'node']),
  // In Gephi's tables, the type is only a direction.
  relation: named('relation predicate property rel relationship label interaction edge type r p', [
    'id',
    'type',
    'name',
  ]),
  tail: named('tail object target dst destination to end node2 entity2 t o', ['id', 'entity', 'node']),
};
const LABELS = {
  id: named('id entity entityid wikidataid qid', []),
  label: named('label name', []),
  aliases: { names: ['aliases', 'alias', 'alt_labels', 'alt_label'] },
};

/** Parts may each hold a copy of one graph. */
async function withoutCopies(paths: string[]): Promise<Iterable<string>> {
  if (paths.length < 2) return paths;
  const byContent = new Map<string, string>();
  for (const path of paths) byContent.set(fingerprint(new Uint8Array(await readFile(path))), path);
  return byContent.values();
}

function graphId(id: string): string {
  return id.length < 13 ? id : (wikidataId(id) ?? detached(id));
}

/** The file's extension gives its format, unless `read` is given. */
export async function readGraph(path: string, reading: Reading, read?: TableReader): Promise<void> {
  const { knowledge } = reading;
  if (/\.(nt|ttl)(\.gz)?$/i.test(path))
    return parseRdf(path, readText(path), (quad) => knowledge.addQuad(quad));
  if (/\.(rdf|owl|xml)(\.gz)?$/i.test(path)) return readRdfXml(path, reading);
  if (/\.json(ld)?(\.gz)?$/i.test(path)) return readJsonLd(path, reading);
  const add = ([head, relation, tail]: string[]): void => {
    if (!head || !relation || !tail)
      throw new InputError('expected a head, a relation and a tail, but one is empty.');
    knowledge.graph.add(graphId(head), graphId(relation), graphId(tail));
  };
  if (!read && !TYPED_TABLE.test(path))
    return readRecords(path, { columns: TRIPLES, required: 3, allowsSpaces: true }, add);
  await (read ?? readTable)(
    new Table(path, new Columns(TRIPLES), (row) =>
      add(Object.entries(row).map(([role, id]) => idOf(id, role))),
    ),
  );
}

/** An id, its label, and any aliases between bars. Further lines for the same id are aliases too. */
export function readLabels(path: string, { knowledge }: Reading, read?: TableReader): Promise<void> {
  const add = ([id, label, aliases]: string[]): void => {
    for (const name of [label, ...aliases.split('|')]) knowledge.addName(graphId(id), name.trim(), false);
  };
  if (!read && !TYPED_TABLE.test(path)) return readRecords(path, { columns: LABELS, required: 2 }, add);
  const table = new Table(path, new Columns(LABELS), ({ id, label, aliases }) =>
    add([
      idOf(id, 'id'),
      textOf(label, 'label'),
      [aliases]
        .flat()
        .map((alias) => textOf(alias, 'alias'))
        .join('|'),
    ]),
  );
  return (read ?? readTable)(table);
}

/** Reads whichever graphs, labels and entity vectors the folders have, and finishes the catalogue. `readMore` adds others. */
export async function readKnowledge(
  folders: Folder[],
  reading: Reading,
  readMore?: () => Promise<void>,
): Promise<Catalogue> {
  const { knowledge, articles } = reading;
  const own = await folders[0]?.child(/^(graph|kg)(\.zip)?$/i);
  const all = own ? [...folders, own] : folders;
  const graphs = all.flatMap((folder) => [folder.one(GRAPH_FILE) ?? [], folder.all(RDF_FILE)].flat());
  const isUnlinked = articles.entityIndex.size === 0;
  await readMore?.();
  for (const path of await withoutCopies(
    [...new Set(graphs)].filter((path) => !NEMIG_FILE.test(basename(path))),
  ))
    await readGraph(path, reading);
  for (const folder of all.filter((folder) => folder.all(OPENKE_TRIPLES).length > 0))
    await readOpenKe(folder, knowledge.graph);
  for (const path of all.flatMap((folder) => folder.one(LABELS_FILE) ?? [])) await readLabels(path, reading);
  const labels = knowledge.labels();
  // Articles without entities may yet be linked to anything that has a name.
  for (const id of isUnlinked ? (labels?.keys() ?? []) : [])
    if (knowledge.graph.relationIndex.indexOf(id) < 0 && !/^P\d+$/.test(id)) articles.entityIndex.add(id);
  return {
    articles: articles.build(),
    entityIds: articles.entityIndex.ids,
    graph: knowledge.graph.size > 0 ? knowledge.graph.build() : undefined,
    entityVectors: await readEntityVectors(
      all.flatMap((folder) => folder.one(VECTORS_FILE) ?? []),
      articles.entityIndex,
    ),
    labels,
  };
}
