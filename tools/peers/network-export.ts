// What networks.py needs to build the same model and meet the same batches: a folder of raw arrays, and index.json.
import { joinLists, listAt, listCount, take, type Lists, type Vectors } from '@newsloom/core';
import { tripleSets } from '@newsloom/kg-embed';
import type { AnyPart } from '@newsloom/layers';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Features } from '@newsloom/models';
import type { Batch, Network } from '../../packages/models/src/neural/network';
import type { NeuralSettings } from '../../packages/models/src/neural/settings';

const TRIPLES_FOR_LOSS = 64;

export function writeForPyTorch(
  folder: string,
  network: Network,
  given: Features,
  settings: NeuralSettings & { warmUp: number },
  batches: Batch[],
): void {
  mkdirSync(folder, { recursive: true });
  const arrays: Record<string, { type: string; shape: number[] }> = {};
  const write = (
    name: string,
    values: Float32Array | Int32Array,
    shape: number[] = [values.length],
  ): void => {
    arrays[name] = { type: values instanceof Float32Array ? 'float32' : 'int32', shape };
    writeFileSync(join(folder, name), values);
  };
  const writeVectors = (name: string, vectors: Vectors | undefined): void =>
    vectors && write(name, vectors.data, [vectors.rows, vectors.dimensions]);
  /** As a rectangle, padded with -1. */
  const writeLists = (name: string, lists: Lists | undefined, width: number): void => {
    if (!lists) return;
    const values = new Int32Array(listCount(lists) * width).fill(-1);
    for (let list = 0; list < listCount(lists); list++)
      values.set(listAt(lists, list).subarray(0, width), list * width);
    write(name, values, [listCount(lists), width]);
  };

  for (const [slot, part] of Object.entries({
    news: network.news,
    user: network.user,
    predictor: network.predictor,
  }))
    for (const [name, weight] of (part as unknown as AnyPart).weights)
      write(`${slot}.${name}`, weight.dataSync<'float32'>(), weight.shape);
  const { articles, readers, topics, words, knowledge, mentions }: Partial<Features> = { ...given };
  writeVectors('topics', topics);
  writeVectors('wordVectors', words?.wordVectors);
  writeVectors('entityVectors', knowledge?.entityVectors);
  writeVectors('contextVectors', mentions?.knowledge.contextVectors as Vectors);
  writeLists('titles', (mentions ?? words)?.titles as Lists, 20);
  writeLists('mentions', mentions?.knowledge.mentions as Lists, 20);
  writeLists('entities', knowledge?.entities, 20);
  writeLists('categories', articles.categories, 2);
  write('readers', readers);

  const { hops, triplesPerHop } = settings.userEncoder as unknown as Record<string, number>;
  /** [hops, 3, size], padded with -1. */
  const triplesOf = (entities: Int32Array, size: number): number[] =>
    (knowledge?.graph ? tripleSets(knowledge.graph, entities, { hops, size }) : []).flatMap((set) =>
      [set.heads, set.relations, set.tails].flatMap((values) =>
        Array.from({ length: size }, (_, at) => values[at] ?? -1),
      ),
    );
  batches.forEach(({ requests, chosen, candidates }, batch) => {
    const histories = network.historiesOf(requests, chosen);
    const group = 1 + settings.training.negatives;
    writeLists(`${batch}.histories`, histories, settings.training.historyLength);
    write(`${batch}.readers`, take(requests.readers, chosen));
    write(`${batch}.candidates`, candidates.values, [candidates.values.length / group, group]);
    write(
      `${batch}.clicks`,
      chosen.map((_, row) => listAt(candidates, row).length / group),
    );
    if (!hops || !knowledge) return;
    // PyTorch gets its triple sets ready-made, as RippleNet's own code does.
    const clicked = joinLists(knowledge.entities, histories);
    const sets = Array.from(chosen, (_, row) => triplesOf(listAt(clicked, row), triplesPerHop));
    write(`${batch}.triples`, Int32Array.from(sets.flat()), [chosen.length, hops, 3, triplesPerHop]);
    write(`${batch}.lossTriples`, Int32Array.from(triplesOf(clicked.values, TRIPLES_FOR_LOSS)), [
      hops,
      3,
      TRIPLES_FOR_LOSS,
    ]);
  });
  writeFileSync(
    join(folder, 'index.json'),
    JSON.stringify({ arrays, settings, gains: network.gains, batches: batches.length }),
  );
}
