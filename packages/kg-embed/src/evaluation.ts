import { groupByKey, listAt, rowOf, Stage, take, type Controls } from '@newsloom/core';
import { QUERIES_PER_BLOCK, type Scorer } from './scorer';

export interface LinkMetrics {
  mrr: number;
  meanRank: number;
  hitsAt1: number;
  hitsAt3: number;
  hitsAt10: number;
}

/** Numbered triples, by column. */
export interface TripleColumns {
  heads: Int32Array;
  relations: Int32Array;
  tails: Int32Array;
}

/** The target's rank from 1, among entities other than the true answers. Ties get the mean of their ranks. */
export function filteredRank(distances: Float32Array, target: number, answers: Iterable<number>): number {
  const targetDistance = distances[target];
  for (const answer of answers) distances[answer] = Infinity;
  distances[target] = Infinity;
  let [nearer, tied] = [0, 0];
  for (let entity = 0; entity < distances.length; entity++) {
    if (distances[entity] < targetDistance) nearer++;
    else if (distances[entity] === targetDistance) tied++;
  }
  return 1 + nearer + tied / 2;
}

/** Ranks the head and the tail of each test triple. `known` holds the true triples, which are filtered out. */
export async function rankTriples(
  scorer: Scorer,
  test: TripleColumns,
  known: TripleColumns,
  relationCount: number,
  controls: Controls,
): Promise<LinkMetrics> {
  const stage = new Stage('Ranking', 2 * test.heads.length, controls);
  const [testByRelation, knownByRelation] = [test, known].map(({ relations }) =>
    groupByKey(relations, relationCount),
  );
  const ranks: number[] = [];
  for (let relation = 0; relation < relationCount; relation++) {
    const triples = listAt(testByRelation, relation);
    for (const [anchorSide, targetSide] of [
      ['heads', 'tails'],
      ['tails', 'heads'],
    ] as const) {
      const answers = new Map(Array.from(triples, (triple) => [test[anchorSide][triple], [] as number[]]));
      for (const triple of listAt(knownByRelation, relation))
        answers.get(known[anchorSide][triple])?.push(known[targetSide][triple]);
      await stage.inSlices(triples.length, QUERIES_PER_BLOCK, (from, to) => {
        const anchors = take(test[anchorSide], triples.subarray(from, to));
        const distances = scorer.distances(anchors, relation, targetSide === 'heads');
        anchors.forEach((anchor, row) =>
          ranks.push(
            filteredRank(
              rowOf(distances, row),
              test[targetSide][triples[from + row]],
              answers.get(anchor) ?? [],
            ),
          ),
        );
      });
    }
  }
  const mean = (valueOf: (rank: number) => number): number =>
    ranks.reduce((sum, rank) => sum + valueOf(rank), 0) / ranks.length;
  const hitsAt = (limit: number): number => mean((rank) => Number(rank <= limit));
  return {
    mrr: mean((rank) => 1 / rank),
    meanRank: mean((rank) => rank),
    hitsAt1: hitsAt(1),
    hitsAt3: hitsAt(3),
    hitsAt10: hitsAt(10),
  };
}
