import {
  fingerprint,
  GraphBuilder,
  InputError,
  readVectorText,
  rowOf,
  zeroVectors,
  type Graph,
  type IdIndex,
  type Vectors,
} from '@newsloom/core';
import { readFile } from 'node:fs/promises';
import { readRecords, type RecordFormat } from './records';

const TRIPLES: RecordFormat = {
  columns: {
    head: /^(head|subject|source|h|s)(id|entity)?$/,
    relation: /^(relation|predicate|property|rel|r|p)(id)?$/,
    tail: /^(tail|object|target|t|o)(id|entity)?$/,
  },
  required: 3,
};

/** Parts may each hold a copy of one graph. */
async function withoutCopies(paths: string[]): Promise<Iterable<string>> {
  if (paths.length < 2) return paths;
  const byContent = new Map<string, string>();
  for (const path of paths) byContent.set(fingerprint(new Uint8Array(await readFile(path))), path);
  return byContent.values();
}

export async function readGraph(paths: string[], entityIndex: IdIndex): Promise<Graph | undefined> {
  if (paths.length === 0) return undefined;
  const graph = new GraphBuilder(entityIndex);
  for (const path of await withoutCopies(paths)) {
    await readRecords(path, TRIPLES, ([head, relation, tail]) => {
      if (!head || !relation || !tail)
        throw new InputError('expected a head, a relation and a tail, but one is empty.');
      graph.add(head, relation, tail);
    });
  }
  return graph.build();
}

/** A row for each numbered entity; zero for one that the files lack. */
export async function readEntityVectors(paths: string[], entityIndex: IdIndex): Promise<Vectors | undefined> {
  let table: Vectors | undefined;
  for (const path of paths) {
    const { names, vectors } = await readVectorText(path);
    table ??= zeroVectors(entityIndex.size, vectors.dimensions);
    if (vectors.dimensions !== table.dimensions) {
      throw new InputError(
        `${path}: expected ${table.dimensions} dimensions, as in ${paths[0]}, found ${vectors.dimensions}.`,
      );
    }
    for (let row = 0; row < names.length; row++) {
      const entity = entityIndex.indexOf(names[row]);
      if (entity >= 0) rowOf(table, entity).set(rowOf(vectors, row));
    }
  }
  return table;
}
