import { checkInteger, dot, InputError, rowOf, toVectors, unitRows, type VectorsInput } from '@newsloom/core';
import { meanOfDefined } from './outcomes';

/** What each reader is recommended: articles, numbered from 0. */
export type Recommended = readonly ArrayLike<number>[];

function checkArticles(lists: Recommended, catalogueSize: number): void {
  for (const list of lists)
    for (let index = 0; index < list.length; index++)
      checkInteger('An article', list[index], 0, catalogueSize - 1);
}

function exposuresOf(lists: Recommended, catalogueSize: number): Float64Array {
  checkArticles(lists, checkInteger('catalogueSize', catalogueSize));
  const exposures = new Float64Array(catalogueSize);
  for (const list of lists) for (let index = 0; index < list.length; index++) exposures[list[index]]++;
  return exposures;
}

function cosineOf(lists: Recommended, input: VectorsInput): (left: number, right: number) => number {
  const unit = unitRows(toVectors(input, 'vectors'));
  checkArticles(lists, unit.rows);
  return (left, right) => dot(rowOf(unit, left), rowOf(unit, right));
}

/** The mean of 1 − similarity over the pairs in a list. Give a vector for each article, for the cosine, or a function. */
export function intraListDiversity(
  lists: Recommended,
  similarity: VectorsInput | ((left: number, right: number) => number),
): number {
  const similarityOf = typeof similarity === 'function' ? similarity : cosineOf(lists, similarity);
  return meanOfDefined(
    lists.map((list) => {
      let sum = 0;
      for (let left = 0; left < list.length; left++)
        for (let right = 0; right < left; right++) sum += 1 - similarityOf(list[left], list[right]);
      return (2 * sum) / (list.length * (list.length - 1));
    }),
  );
}

/** −Σ p·log₂ p over the categories in a list. An article whose category is undefined or null is left out. */
export function categoryEntropy(lists: Recommended, categories: ArrayLike<unknown>): number {
  checkArticles(lists, categories.length);
  return meanOfDefined(
    lists.map((list) => {
      const known = Array.from(list, (article) => categories[article]).filter(
        (category) => category !== undefined && category !== null,
      );
      const counts = new Map<unknown, number>();
      for (const category of known) counts.set(category, (counts.get(category) ?? 0) + 1);
      let bits = 0;
      for (const count of counts.values()) bits += count * Math.log2(known.length / count);
      return bits / known.length;
    }),
  );
}

/** The share of the catalogue that is in any list. */
export function catalogueCoverage(lists: Recommended, catalogueSize: number): number {
  return exposuresOf(lists, catalogueSize).filter(Boolean).length / catalogueSize;
}

/** The mean of −log₂ p(article) in a list, where p = (its earlier clicks + 1) / (all clicks + articles). */
export function novelty(lists: Recommended, clicks: ArrayLike<number>): number {
  checkArticles(lists, clicks.length);
  let total = clicks.length;
  for (let article = 0; article < clicks.length; article++) {
    if (!(clicks[article] >= 0)) throw new InputError(`Article ${article} has ${clicks[article]} clicks.`);
    total += clicks[article];
  }
  return meanOfDefined(
    lists.map((list) =>
      meanOfDefined(Array.from(list, (article) => Math.log2(total / (clicks[article] + 1)))),
    ),
  );
}

/** Σ (2i − n − 1)·xᵢ / (n·Σ x) over the sorted exposures x: 0 where all articles are shown alike, near 1 where one has all. */
export function gini(lists: Recommended, catalogueSize: number): number {
  let [weighted, total] = [0, 0];
  exposuresOf(lists, catalogueSize)
    .sort()
    .forEach((exposures, place) => {
      weighted += (2 * place + 1 - catalogueSize) * exposures;
      total += exposures;
    });
  return weighted / (catalogueSize * total);
}
