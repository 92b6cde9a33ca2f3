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
import { LIST_LENGTH } from '../experiment/measure';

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
  for (let at = offsets[impression]; at < offsets[impression + 1]; at++)
    if (ranks[at] <= length) places[ranks[at] - 1] = at;
  return places;
}

/** Of unit rows whose columns are sorted. */
function sparseCosine({ offsets, values, weights }: SparseVectors, left: number, right: number): number {
  let sum = 0;
  for (
    let [at, other] = [offsets[left], offsets[right]];
    at < offsets[left + 1] && other < offsets[right + 1];
  ) {
    if (values[at] === values[other]) sum += weights[at++] * weights[other++];
    else if (values[at] < values[other]) at++;
    else other++;
  }
  return sum;
}

/** Measures each impression's best few. The catalogue here is the test part's candidates: no other article could be listed. */
export async function listMeasurer({
  catalogue: { articles },
  train,
  test,
}: Split): Promise<(ranks: Int32Array) => ListMetrics> {
  const { distinct, places } = distinctOf(test.candidates.values);
  const titles = Array.from(distinct, (article) => articles.titles[article]);
  const { model, counts } = await TfIdf.fitAndCount(titles);
  const words = model.weigh(counts);
  const categories = Array.from(distinct, (article) => listAt(articles.categories, article).at(0));
  const clicks = take(clicksOf(train, articles.ids.length), distinct);
  const sample = evenSample(range(test.ids.length), MAX_FOR_DIVERSITY);
  return (ranks) => {
    const lists = test.ids.map((_, impression) =>
      topPlaces(test, ranks, impression, LIST_LENGTH).map((at) => places[at]),
    );
    return {
      diversity: intraListDiversity(
        Array.from(sample, (impression) => lists[impression]),
        (left, right) => sparseCosine(words, left, right),
      ),
      categoryEntropy: categoryEntropy(lists, categories),
      catalogueCoverage: catalogueCoverage(lists, distinct.length),
      novelty: novelty(lists, clicks),
      gini: gini(lists, distinct.length),
    };
  };
}

/** A few impressions of different readers, with a history and a click where there are such. No model's result plays a part. */
export function exampleImpressions(test: Impressions, count: number): Int32Array {
  const readers = new Set<number>();
  const telling = range(test.ids.length).filter(
    (at) =>
      listAt(test.histories, at).length >= 3 &&
      labelsAt(test, at).length > 3 &&
      labelsAt(test, at).includes(1),
  );
  const pool = telling.length > 0 ? telling : range(test.ids.length);
  return evenSample(
    pool.filter((at) => readers.size < readers.add(test.readers[at]).size),
    count,
  );
}
