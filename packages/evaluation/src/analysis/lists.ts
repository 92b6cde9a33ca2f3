import {
  clicksOf,
  distinctOf,
  evenSample,
  labelsAt,
  listAt,
  range,
  take,
  type Impressions,
  type SparseVectors,
} from '@newsloom/core';
import type { Split } from '@newsloom/datasets';
import { catalogueCoverage, categoryEntropy, gini, intraListDiversity, novelty } from '@newsloom/metrics';
import { TfIdf } from '@newsloom/text';
import { LIST_LENGTH } from '../measure';

export const LIST_METRICS = {
  diversity: 'Intra-list diversity',
  categoryEntropy: 'Category entropy',
  catalogueCoverage: 'Catalogue coverage',
  novelty: 'Novelty',
  gini: 'Gini',
};
export type ListMetrics = Record<keyof typeof LIST_METRICS, number>;

/** Diversity compares every pair in a list, so it takes an even sample of this many. */
const MAX_FOR_DIVERSITY = 10_000;

/** An impression's best `length` candidates, as places in `candidates.values`. */
export function topPlaces(
  { candidates: { offsets } }: Impressions,
  ranks: Int32Array,
  impression: number,
  length: number,
): number[] {
  const places: number[] = [];
  for (let index = offsets[impression]; index < offsets[impression + 1]; index++)
    if (ranks[index] <= length) places[ranks[index] - 1] = index;
  return places;
}

/** The cosine of two rows. Each must have length 1 and sorted columns. */
function sparseCosine({ offsets, values, weights }: SparseVectors, left: number, right: number): number {
  let sum = 0;
  for (
    let [index, other] = [offsets[left], offsets[right]];
    index < offsets[left + 1] && other < offsets[right + 1];
  ) {
    if (values[index] === values[other]) sum += weights[index++] * weights[other++];
    else if (values[index] < values[other]) index++;
    else other++;
  }
  return sum;
}

/** Gives the diversity of lists of places among some titles. */
export async function diversityMeasurer(titles: string[]): Promise<(lists: ArrayLike<number>[]) => number> {
  const { model, counts } = await TfIdf.fitAndCount(titles);
  const words = model.weigh(counts);
  return (lists) =>
    intraListDiversity(
      Array.from(evenSample(range(lists.length), MAX_FOR_DIVERSITY), (index) => lists[index]),
      (left, right) => sparseCosine(words, left, right),
    );
}

/** Gives a function that measures each impression's top list. The catalogue is the test part's candidates, since no other article can be listed. */
export async function listMeasurer({
  catalogue: { articles },
  train,
  test,
}: Split): Promise<(ranks: Int32Array) => ListMetrics> {
  const { distinct, places } = distinctOf(test.candidates.values);
  const diversityOf = await diversityMeasurer(Array.from(distinct, (article) => articles.titles[article]));
  const categories = Array.from(distinct, (article) => listAt(articles.categories, article).at(0));
  const clicks = take(clicksOf(train, articles.ids.length), distinct);
  return (ranks) => {
    const lists = test.ids.map((_, impression) =>
      topPlaces(test, ranks, impression, LIST_LENGTH).map((index) => places[index]),
    );
    return {
      diversity: diversityOf(lists),
      categoryEntropy: categoryEntropy(lists, categories),
      catalogueCoverage: catalogueCoverage(lists, distinct.length),
      novelty: novelty(lists, clicks),
      gini: gini(lists, distinct.length),
    };
  };
}

/** A few impressions of different readers, preferably with a history and a click. The choice does not depend on any model. */
export function exampleImpressions(test: Impressions, count: number): Int32Array {
  const readers = new Set<number>();
  const informative = range(test.ids.length).filter(
    (index) =>
      listAt(test.histories, index).length >= 3 &&
      labelsAt(test, index).length > 3 &&
      labelsAt(test, index).includes(1),
  );
  const pool = informative.length > 0 ? informative : range(test.ids.length);
  return evenSample(
    pool.filter((index) => readers.size < readers.add(test.readers[index]).size),
    count,
  );
}
