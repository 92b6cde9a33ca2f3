import {
  listAt,
  mixSeeds,
  normalise,
  rowOf,
  zeroVectors,
  type Articles,
  type Controls,
  type Vectors,
} from '@newsloom/core';
import { tokenize } from '@newsloom/text';
import type { Model } from '../model';

/** For a content model without vectors, each word is hashed to one of this many dimensions. */
const HASHED_DIMENSIONS = 256;
const MAX_CATEGORIES = 32;
const CATEGORY_WEIGHT = 0.5;

export const hashOf = (text: string): number => mixSeeds(...Buffer.from(text));

/** The largest categories among some articles. */
export function mainCategories({ categories }: Articles, rows: Int32Array): number[] {
  const groups = Map.groupBy(rows, (row) => listAt(categories, row)[0] ?? -1);
  groups.delete(-1);
  return [...groups]
    .sort(([, left], [, right]) => right.length - left.length)
    .slice(0, MAX_CATEGORIES)
    .map(([category]) => category);
}

function hashedWords({ titles }: Articles, rows: Int32Array): Vectors {
  const vectors = zeroVectors(rows.length, HASHED_DIMENSIONS);
  rows.forEach((row, index) => {
    for (const hash of tokenize(titles[row]).map(hashOf))
      rowOf(vectors, index)[(hash >>> 1) % HASHED_DIMENSIONS] += hash & 1 ? 1 : -1;
  });
  return vectors;
}

/** x = the content model's vector at length 1 ⊕ half the one-hot category ⊕ 1. */
export async function articleInputs(
  content: Model,
  articles: Articles,
  categories: number[],
  rows: Int32Array,
  controls: Controls,
): Promise<Vectors> {
  const vectors = (await content.vectors?.vectorsOf(rows, controls)) ?? hashedWords(articles, rows);
  const inputs = zeroVectors(rows.length, vectors.dimensions + categories.length + 1);
  rows.forEach((row, index) => {
    const x = rowOf(inputs, index);
    x.set(rowOf(vectors, index));
    normalise(x);
    const place = categories.indexOf(listAt(articles.categories, row)[0]);
    if (place >= 0) x[vectors.dimensions + place] = CATEGORY_WEIGHT;
    x[x.length - 1] = 1;
  });
  return inputs;
}
