import { parseOptions, Random, type Graph } from '@newsloom/core';
import { z } from 'zod';

export interface TripleSet {
  heads: Int32Array;
  relations: Int32Array;
  tails: Int32Array;
}

const tripleSetOptions = z.strictObject({
  hops: z.int32().min(0),
  /** The maximum number of triples in a hop. */
  size: z
    .int()
    .min(1)
    .max(2 ** 16)
    .default(32),
  seed: z.int().default(1),
});

export type TripleSetOptions = z.input<typeof tripleSetOptions>;

/** Floyd's algorithm: `size` distinct numbers below `total`, ascending, in time that does not depend on the total. */
function sampleRanks(total: number, size: number, random: Random): Int32Array {
  const chosen = new Int32Array(Math.min(total, size));
  for (let count = 0; count < chosen.length; count++) {
    const limit = total - chosen.length + count;
    const rank = random.below(limit + 1);
    let place = count;
    while (place > 0 && chosen[place - 1] > rank) place--;
    if (place > 0 && chosen[place - 1] === rank) chosen[count] = limit;
    else {
      for (let index = count; index > place; index--) chosen[index] = chosen[index - 1];
      chosen[place] = rank;
    }
  }
  return chosen;
}

function sortedDistinct(values: Iterable<number>): Int32Array {
  const sorted = new Int32Array(values).sort();
  let count = 0;
  for (let index = 0; index < sorted.length; index++)
    if (index === 0 || sorted[index] !== sorted[index - 1]) sorted[count++] = sorted[index];
  return sorted.subarray(0, count);
}

/**
 * NRTEH's equations 4 and 5: hop n holds triples whose heads are the tails of hop n − 1, starting from `entities`.
 * Each hop is a uniform sample, and the next grows from that sample. The same entities and seed give the same sets.
 */
export function tripleSets(graph: Graph, entities: Iterable<number>, options: TripleSetOptions): TripleSet[] {
  const { hops, size, seed } = parseOptions('', tripleSetOptions, options);
  const { offsets } = graph;
  const sets: TripleSet[] = [];
  for (let hop = 0, from = entities; hop < hops; from = sets[hop++].tails) {
    const frontier = sortedDistinct(from);
    let total = 0;
    for (let index = 0; index < frontier.length; index++)
      total += offsets[frontier[index] + 1] - offsets[frontier[index]];
    const ranks = sampleRanks(total, size, new Random(seed, hop, total));
    const [heads, relations, tails] = [ranks.slice(), ranks.slice(), ranks.slice()];
    for (let index = 0, position = 0, passed = 0; index < ranks.length; index++) {
      for (
        ;
        ranks[index] - passed >= offsets[frontier[position] + 1] - offsets[frontier[position]];
        position++
      )
        passed += offsets[frontier[position] + 1] - offsets[frontier[position]];
      const edge = offsets[frontier[position]] + ranks[index] - passed;
      heads[index] = frontier[position];
      relations[index] = graph.relations[edge];
      tails[index] = graph.tails[edge];
    }
    sets.push({ heads, relations, tails });
  }
  return sets;
}
