import { checkInteger, Random, take, type Graph } from '@newsloom/core';

export interface TripleSet {
  heads: Int32Array;
  relations: Int32Array;
  tails: Int32Array;
}

export interface TripleSetOptions {
  hops: number;
  /** The most triples in a hop. Default 32. */
  size?: number;
  seed?: number;
}

/** Floyd's algorithm: `size` distinct numbers below `total`, ascending, in time that does not depend on the total. */
function sampleRanks(total: number, size: number, random: Random): Int32Array {
  const chosen = new Set<number>();
  for (let limit = Math.max(0, total - size); limit < total; limit++) {
    const rank = random.below(limit + 1);
    chosen.add(chosen.has(rank) ? limit : rank);
  }
  return Int32Array.from(chosen).sort();
}

/**
 * NRTEH's equations 4 and 5: hop n holds triples whose heads are the tails of hop n − 1, starting from `entities`.
 * Each hop is a uniform sample, and the next grows from that sample. The same entities and seed give the same sets.
 */
export function tripleSets(
  graph: Graph,
  entities: Iterable<number>,
  { hops, size = 32, seed = 1 }: TripleSetOptions,
): TripleSet[] {
  checkInteger('hops', hops, 0);
  checkInteger('size', size);
  const { offsets } = graph;
  const sets: TripleSet[] = [];
  for (let hop = 0, from = entities; hop < hops; from = sets[hop++].tails) {
    const frontier = Int32Array.from(new Set(from)).sort();
    const total = frontier.reduce((sum, entity) => sum + offsets[entity + 1] - offsets[entity], 0);
    const ranks = sampleRanks(total, size, new Random(seed, hop, total));
    const heads = new Int32Array(ranks.length);
    let [at, passed] = [0, 0];
    const edges = ranks.map((rank, index) => {
      for (; rank - passed >= offsets[frontier[at] + 1] - offsets[frontier[at]]; at++)
        passed += offsets[frontier[at] + 1] - offsets[frontier[at]];
      heads[index] = frontier[at];
      return offsets[frontier[at]] + rank - passed;
    });
    sets.push({ heads, relations: take(graph.relations, edges), tails: take(graph.tails, edges) });
  }
  return sets;
}
