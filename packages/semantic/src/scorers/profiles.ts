// The weights of an article's nodes, and their sum over a reader's articles.
import { reasonOf, type ArticleScorer, type Parameters, type Reader } from '../scorer';
import type { Space } from '../sources/space';
import { SparseAccumulator, type Terms } from '../sparse-accumulator';

export type Weighting = (article: number) => Terms;

/** Equation 9 divides a count by the sum of the article's counts, and equation 22 by the largest. */
export function frequencyIdf(space: Space, divisor: 'sum' | 'largest' = 'sum'): Weighting {
  return space.memoizeByArticle((article) => {
    const { nodes, weights } = space.counts(article);
    const whole = Array.from(weights).reduce(
      (total, count) => (divisor === 'sum' ? total + count : Math.max(total, count)),
      0,
    );
    return { nodes, weights: Array.from(nodes, (node, index) => (weights[index] / whole) * space.idf(node)) };
  });
}

export const RELATION = 'relation:';

/** Equations 12 to 15: each node brings its neighbours, times their relation's weight. A node that is reached twice keeps its larger weight. */
export function expanded(
  space: Space,
  weighting: Weighting,
  parameters: Parameters,
  defaultWeight: number,
): Weighting {
  const { relationIds, offsets, relations, tails } = space.graph;
  const factors = relationIds.map((id): number => parameters[RELATION + id] ?? defaultWeight);
  const accumulator = new SparseAccumulator(space.size);
  return space.memoizeByArticle((article) => {
    const { nodes, weights } = weighting(article);
    accumulator.clear().addTerms({ nodes, weights });
    for (let index = 0; index < nodes.length; index++) {
      for (let edge = offsets[nodes[index]]; edge < offsets[nodes[index] + 1]; edge++) {
        const weight = weights[index] * factors[relations[edge]];
        if (weight > accumulator.values[tails[edge]]) accumulator.set(tails[edge], weight);
      }
    }
    return accumulator.toTerms();
  });
}

/** Equation 23: Σ α·(clicked) + Σ β·(liked) + Σ γ·(disliked). */
export function addFeedback(
  profile: SparseAccumulator,
  weighting: Weighting,
  { history, liked, disliked }: Reader,
  like: number,
  dislike: number,
): SparseAccumulator {
  for (const article of history)
    if (!liked.includes(article) && !disliked.includes(article)) profile.addTerms(weighting(article));
  for (const article of liked) profile.addTerms(weighting(article), like);
  for (const article of disliked) profile.addTerms(weighting(article), dislike);
  return profile;
}

/** The reader's distinct nodes, each with the number of clicked articles that have it. A tag counts as one such article. */
export function countClicks(
  profile: SparseAccumulator,
  space: Space,
  { history, tags }: Reader,
): SparseAccumulator {
  profile.clear();
  for (const article of history) for (const node of space.counts(article).nodes) profile.add(node, 1);
  for (const node of tags) profile.add(node, 1);
  return profile;
}

/** cos(profile, article). NaN if they share no node. */
export function cosineScorer(space: Space, profile: SparseAccumulator, weighting: Weighting): ArticleScorer {
  const length = profile.length();
  return (article, reasons) => {
    const { nodes, weights } = weighting(article);
    let [product, squares] = [0, 0];
    for (let index = 0; index < nodes.length; index++) {
      product += profile.values[nodes[index]] * weights[index];
      squares += weights[index] ** 2;
    }
    if (product === 0) return NaN;
    const whole = length * Math.sqrt(squares);
    for (let index = 0; reasons && index < nodes.length; index++)
      if (profile.values[nodes[index]] * weights[index] !== 0)
        reasons.push(
          reasonOf(space, [nodes[index]], (profile.values[nodes[index]] * weights[index]) / whole),
        );
    return product / whole;
  };
}
