// The weights of an article's nodes, and their sum over a reader's articles.
import { reasonOf, type Judge, type Parameters, type Reader } from '../scorer';
import type { Space } from '../sources/space';
import { Tally, type Terms } from '../tally';

export type Weighting = (article: number) => Terms;

/** Equation 9 divides a count by the sum of the article's counts, and equation 22 by the largest. */
export function frequencyIdf(space: Space, divisor: 'sum' | 'largest' = 'sum'): Weighting {
  return space.memoizeByArticle((article) => {
    const { nodes, weights } = space.counts(article);
    const whole = Array.from(weights).reduce(
      (own, count) => (divisor === 'sum' ? own + count : Math.max(own, count)),
      0,
    );
    return { nodes, weights: Array.from(nodes, (node, at) => (weights[at] / whole) * space.idf(node)) };
  });
}

export const RELATION = 'relation:';

/** Equations 12 to 15: each node brings its neighbours, times their relation's weight. A node that is reached twice keeps its larger weight. */
export function expanded(
  space: Space,
  weighting: Weighting,
  parameters: Parameters,
  usualWeight: number,
): Weighting {
  const { relationIds, offsets, relations, tails } = space.graph;
  const factors = relationIds.map((id): number => parameters[RELATION + id] ?? usualWeight);
  const tally = new Tally(space.size);
  return space.memoizeByArticle((article) => {
    const { nodes, weights } = weighting(article);
    tally.clear().addTerms({ nodes, weights });
    for (let at = 0; at < nodes.length; at++) {
      for (let edge = offsets[nodes[at]]; edge < offsets[nodes[at] + 1]; edge++) {
        const weight = weights[at] * factors[relations[edge]];
        if (weight > tally.values[tails[edge]]) tally.set(tails[edge], weight);
      }
    }
    return tally.toTerms();
  });
}

/** Equation 23: Σ α·(clicked) + Σ β·(liked) + Σ γ·(disliked). */
export function addFeedback(
  profile: Tally,
  weighting: Weighting,
  { history, liked, disliked }: Reader,
  like: number,
  dislike: number,
): Tally {
  for (const article of history)
    if (!liked.includes(article) && !disliked.includes(article)) profile.addTerms(weighting(article));
  for (const article of liked) profile.addTerms(weighting(article), like);
  for (const article of disliked) profile.addTerms(weighting(article), dislike);
  return profile;
}

/** The reader's distinct nodes, each with the number of clicked articles that have it. A tag counts as one such article. */
export function countClicks(profile: Tally, space: Space, { history, tags }: Reader): Tally {
  profile.clear();
  for (const article of history) for (const node of space.counts(article).nodes) profile.add(node, 1);
  for (const node of tags) profile.add(node, 1);
  return profile;
}

/** cos(profile, article). It has nothing to say where they share no node. */
export function cosineJudge(space: Space, profile: Tally, weighting: Weighting): Judge {
  const length = profile.length();
  return (article, reasons) => {
    const { nodes, weights } = weighting(article);
    let [product, squares] = [0, 0];
    for (let at = 0; at < nodes.length; at++) {
      product += profile.values[nodes[at]] * weights[at];
      squares += weights[at] ** 2;
    }
    if (product === 0) return NaN;
    const whole = length * Math.sqrt(squares);
    for (let at = 0; reasons && at < nodes.length; at++)
      if (profile.values[nodes[at]] * weights[at] !== 0)
        reasons.push(reasonOf(space, [nodes[at]], (profile.values[nodes[at]] * weights[at]) / whole));
    return product / whole;
  };
}
