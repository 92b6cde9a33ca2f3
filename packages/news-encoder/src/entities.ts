import {
  InputError,
  meanRows,
  selectLists,
  toVectors,
  type Vectors,
  type VectorsInput,
} from '@newsloom/core';
import { checkIndices, checkLists, type ListsInput } from '@newsloom/layers';

export interface EntityInputs {
  /** For each article, its entities as rows of `entityVectors`. */
  entities?: ListsInput;
  entityVectors?: VectorsInput;
}

/** k: for each of some articles, the mean of its entities' vectors; zero where it has none. */
export type EntityMeans = (articles: ArrayLike<number>) => Vectors;

export function entityMeans(
  { entities, entityVectors }: EntityInputs,
  count: number,
): EntityMeans | undefined {
  if (!entities !== !entityVectors) throw new InputError('Give both entities and entityVectors, or neither.');
  if (!entities || !entityVectors) return undefined;
  const vectors = toVectors(entityVectors, 'entityVectors');
  const lists = checkLists('entities', entities, count, vectors.rows);
  return (articles) => {
    checkIndices('Article', articles, lists.offsets.length - 1);
    return meanRows(vectors, selectLists(lists, articles));
  };
}
