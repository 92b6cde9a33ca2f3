import { Random, rowOf, selectRows } from '@newsloom/core';
import { CosineIndex } from '@newsloom/kernels';
import { neighbourAgreement, sampleRows, trustworthiness, type Matrix } from '../quality';
import type { NumberedTriples } from './inputs';

const QUERIES_PER_BLOCK = 64;

/** Cosine distances from each of the queries, which must be asked for in order. */
function cosineDistances(vectors: Matrix, queries: number[]): (row: number) => Float64Array {
  const index = new CosineIndex(vectors);
  let block: Matrix;
  let next = 0;
  return (row) => {
    if (next % QUERIES_PER_BLOCK === 0)
      block = index.similarities(selectRows(vectors, queries.slice(next, next + QUERIES_PER_BLOCK)));
    const distances = new Float64Array(rowOf(block, next++ % QUERIES_PER_BLOCK));
    for (let other = 0; other < distances.length; other++)
      distances[other] = other === row ? Infinity : 1 - distances[other];
    return distances;
  };
}

export function categoryAgreement(vectors: Matrix, classes: string[]): number {
  const queries = sampleRows(vectors.rows, 10_000);
  return neighbourAgreement(cosineDistances(vectors, queries), classes, queries);
}

export function cosineTrustworthiness(vectors: Matrix, embedded: Matrix): number {
  const queries = sampleRows(vectors.rows, 1000);
  return trustworthiness(cosineDistances(vectors, queries), embedded, queries);
}

/** The margin loss of the final vectors (entities, then relations), against one fixed corruption of each triple. */
export function marginLoss({ data, dimensions }: Matrix, { triples, entities }: NumberedTriples): number {
  const distance = (head: number, relation: number, tail: number): number => {
    let squares = 0;
    for (let axis = 0; axis < dimensions; axis++) {
      squares +=
        (data[head * dimensions + axis] +
          data[(entities + relation) * dimensions + axis] -
          data[tail * dimensions + axis]) **
        2;
    }
    return squares;
  };
  const random = new Random(99);
  let sum = 0;
  for (let at = 0; at < triples.length; at += 3) {
    const [head, relation, tail, other] = [
      triples[at],
      triples[at + 1],
      triples[at + 2],
      random.below(entities),
    ];
    sum += Math.max(
      0,
      1 +
        distance(head, relation, tail) -
        (random.below(2) ? distance(other, relation, tail) : distance(head, relation, other)),
    );
  }
  return (3 * sum) / triples.length;
}
