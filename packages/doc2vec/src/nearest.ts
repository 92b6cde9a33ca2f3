import { checkInteger, InputError, isZero, topIndices, toVectors, type Vectors } from '@newsloom/core';
import { CosineIndex } from '@newsloom/kernels';

export interface Neighbour {
  index: number;
  /** The cosine. */
  similarity: number;
}

/** Finds a table's rows nearest to a vector. The index is built at the first search. */
export class NearestRows {
  private index?: CosineIndex;

  constructor(private readonly vectors: Vectors) {}

  find(vector: ArrayLike<number>, count: number, except?: number): Neighbour[] {
    checkInteger('count', count);
    const query = toVectors([vector], 'The query', this.vectors.dimensions);
    if (isZero(query.data))
      throw new InputError(
        'The query is a zero vector, as for a text with no known word, so nothing is near it.',
      );
    this.index ??= new CosineIndex(this.vectors);
    const similarities = this.index.similarities(query).data;
    if (except !== undefined) similarities[except] = -Infinity;
    return topIndices(similarities, count).map((index) => ({ index, similarity: similarities[index] }));
  }
}
