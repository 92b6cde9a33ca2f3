import {
  checkInteger,
  forEachRow,
  type Controls,
  GraphBuilder,
  InputError,
  IntBuffer,
  owners,
  take,
  type Graph,
} from '@newsloom/core';

export type Triple = readonly [head: string, relation: string, tail: string];

/** Triples of names, or a graph that is already numbered. */
export type GraphInput = Iterable<Triple | readonly string[]> | Graph;

function addTriple(builder: GraphBuilder, triple: readonly string[], index: number): void {
  if (
    !Array.isArray(triple) ||
    triple.length !== 3 ||
    !triple.every((name) => typeof name === 'string' && name !== '')
  ) {
    throw new InputError(
      `Triple ${index} must be three names [head, relation, tail], not ${JSON.stringify(triple)}.`,
    );
  }
  builder.add(triple[0], triple[1], triple[2]);
}

/** Numbers entities and relations in the order that they first appear. */
export async function toGraph(input: GraphInput, controls?: Controls): Promise<Graph> {
  if ('offsets' in input) return input;
  const builder = new GraphBuilder();
  const triples = Array.from(input);
  await forEachRow(triples.length, (index) => addTriple(builder, triples[index], index), controls);
  return builder.build();
}

/** [head, relation, tail] for each triple, in one array. */
export function flatTriples({ offsets, relations, tails }: Graph): Int32Array {
  const heads = owners(offsets);
  const triples = new Int32Array(3 * heads.length);
  for (let index = 0; index < heads.length; index++) {
    triples[3 * index] = heads[index];
    triples[3 * index + 1] = relations[index];
    triples[3 * index + 2] = tails[index];
  }
  return triples;
}

export interface Subgraph {
  /** Numbered afresh; relations keep their numbers. */
  graph: Graph;
  /** For each of its entities, the number in the whole graph. */
  entities: Int32Array;
}

/** The entities within `hops` of the seeds along outgoing edges, and every triple among them. */
export function subgraph(whole: Graph, seeds: Iterable<number>, hops: number): Subgraph {
  checkInteger('hops', hops, 0);
  const renumbered = new Int32Array(whole.entityIds.length).fill(-1);
  const reached: number[] = [];
  const reach = (entity: number): void => {
    if (renumbered[entity] < 0) renumbered[entity] = reached.push(entity) - 1;
  };
  for (const seed of seeds) reach(checkInteger('A seed entity', seed, 0, renumbered.length - 1));
  for (let hop = 0, next = 0; hop < hops; hop++) {
    for (const end = reached.length; next < end; next++)
      whole.tails.subarray(whole.offsets[reached[next]], whole.offsets[reached[next] + 1]).forEach(reach);
  }

  const offsets = new Int32Array(reached.length + 1);
  const kept = new IntBuffer();
  reached.forEach((head, index) => {
    for (let edge = whole.offsets[head]; edge < whole.offsets[head + 1]; edge++)
      if (renumbered[whole.tails[edge]] >= 0) kept.push(edge);
    offsets[index + 1] = kept.length;
  });
  const edges = kept.toArray();
  const entityIds = reached.map((entity) => whole.entityIds[entity]);
  return {
    graph: {
      entityIds,
      relationIds: whole.relationIds,
      offsets,
      relations: take(whole.relations, edges),
      tails: take(renumbered, take(whole.tails, edges)),
    },
    entities: Int32Array.from(reached),
  };
}
