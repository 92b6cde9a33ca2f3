// Cantador's context-aware model: equations 3 and 4.
import type { Component, Reader } from '../scorer';
import type { Space } from '../sources/space';
import { SparseAccumulator } from '../sparse-accumulator';
import { addFeedback, cosineScorer, frequencyIdf, type Weighting } from './profiles';

/** An article's weights, scaled so that its largest is 1. */
export function unitWeights(space: Space): Weighting {
  const weighting = frequencyIdf(space);
  return space.memoizeByArticle((article) => {
    const { nodes, weights } = weighting(article);
    const largest = Math.max(...Array.from(weights));
    return { nodes, weights: Array.from(weights, (weight) => weight / largest || 0) };
  });
}

/** P_u, from −1 to 1. A social tag gives its concept the full weight. */
export function preferencesOf(
  profile: SparseAccumulator,
  weighting: Weighting,
  reader: Reader,
): SparseAccumulator {
  const { nodes, values } = addFeedback(profile.clear(), weighting, reader, 2, -1);
  const largest = nodes.reduce((max, node) => Math.max(max, Math.abs(values[node])), 0);
  for (const node of nodes) values[node] /= largest || 1;
  for (const node of reader.tags) profile.set(node, 1);
  return profile;
}

/** Equation 4: a concept without a preference gets R(X) = 1 − Π(1 − x), over x = EP[neighbour] · weight. A dislike does not spread. */
function spread(
  space: Space,
  profile: SparseAccumulator,
  next: SparseAccumulator,
  hops: number,
  weight: number,
): SparseAccumulator {
  for (let hop = 0, first = 0; hop < hops; hop++) {
    next.clear();
    for (const node of profile.nodes.slice(first)) {
      for (const other of profile.values[node] > 0 ? space.neighbours(node) : [])
        if (profile.values[other] === 0)
          next.set(other, 1 - (1 - next.values[other]) * (1 - profile.values[node] * weight));
    }
    first = profile.nodes.length;
    for (const node of next.nodes) profile.set(node, next.values[node]);
  }
  return profile;
}

/** λ·cos(v, EP_u) + (1 − λ)·cos(v, EC_u) */
export const contextAware: Component = {
  needs: 'concepts',
  // `spreading` is a relation's weight times a concept's power, `decay` is ξ, and `lasting` is λ.
  defaults: { hops: 1, spreading: 0.3, decay: 0.8, lasting: 0.5 },
  grid: () => ({ spreading: [0.1, 0.3, 0.6], lasting: [0.2, 0.5, 0.8], decay: [0.5, 0.8, 0.95] }),
  async build({ concepts: space }, { hops, spreading, decay, lasting }) {
    const weighting = unitWeights(space);
    const [preferences, context, next] = [0, 1, 2].map(() => new SparseAccumulator(space.size));
    return (reader) => {
      // Equation 3, unrolled: Cᵗ = ξ·Cᵗ⁻¹ + (1 − ξ)·Reqᵗ.
      context.clear();
      reader.history.forEach((article, index, { length }) =>
        context.addTerms(weighting(article), (1 - decay) * decay ** (length - 1 - index)),
      );
      const scorers = [preferencesOf(preferences, weighting, reader), context].map((profile) =>
        cosineScorer(space, spread(space, profile, next, hops, spreading), weighting),
      );
      return (article, reasons) => {
        const [long, short] = scorers.map((scoreArticle) => scoreArticle(article, reasons));
        return Number.isNaN(long) && Number.isNaN(short)
          ? NaN
          : lasting * (long || 0) + (1 - lasting) * (short || 0);
      };
    };
  },
};
