// Each of an article's nodes against each of the reader's: equations 16 to 20, 31 to 33, and 39 to 44.
import { memoize } from '@newsloom/core';
import { reasonOf, type Component, type Scorer } from '../scorer';
import type { Space } from '../sources/space';
import { SparseAccumulator } from '../sparse-accumulator';
import { MEASURES, SynsetSimilarity } from '../wordnet/similarity';
import { countClicks, frequencyIdf } from './profiles';

/** Compares one node with many. NaN is a pair that does not count. The returned function is valid until the next call. */
export type Measure = (node: number) => (other: number) => number;

/** For one of an article's nodes, its measure with each of the reader's. */
export function rowsAgainst(readerNodes: readonly number[], measure: Measure): (node: number) => number[] {
  return memoize((node) => readerNodes.map(measure(node)));
}

/** Keeps the `count` highest of the values, in falling order. */
function keepTop(top: number[], value: number, count: number): void {
  if (top.length === count && value <= top[count - 1]) return;
  let place = Math.min(top.length, count - 1);
  for (; place > 0 && top[place - 1] < value; place--) top[place] = top[place - 1];
  top[place] = value;
}

/** The mean over all pairs, or with `topPairs` above 0, over that many of the most similar. */
function meanOfPairs(
  space: Space,
  measure: Measure,
  topPairs: number,
  pathOf: (readerNode: number, other: number) => number[],
): Scorer {
  const profile = new SparseAccumulator(space.size);
  return (reader) => {
    const readerNodes = countClicks(profile, space, { ...reader, tags: new Int32Array() }).nodes;
    const rowOf = rowsAgainst(readerNodes, measure);
    return (article, reasons) => {
      const top: number[] = [];
      let [sum, count] = [0, 0];
      for (const node of space.counts(article).nodes) {
        const row = rowOf(node);
        for (let index = 0; index < row.length; index++) {
          if (Number.isNaN(row[index])) continue;
          sum += row[index];
          count++;
          if (topPairs > 0) keepTop(top, row[index], topPairs);
          if (row[index] !== 0) reasons?.push(reasonOf(space, pathOf(readerNodes[index], node), row[index]));
        }
      }
      return (
        (topPairs > 0 ? top.reduce((total, value) => total + value, 0) / top.length : sum / count) || NaN
      );
    };
  };
}

/** Equations 19, 20 and 40: PMI = ln(N·c(a, b) / (c(a)·c(b))), and 0 for two entities that never meet. */
export function bing(takesTop: boolean): Component {
  return {
    needs: 'entities',
    defaults: takesTop ? { topEntityPairs: 3 } : {},
    grid: takesTop ? () => ({ topEntityPairs: [1, 3, 10] }) : undefined,
    async build({ entities, coOccurrence: counts }, { topEntityPairs = 0 }) {
      const pmi: Measure = (a) => (b) => {
        const together = counts.together(a, b);
        return together > 0 ? Math.log((counts.total * together) / (counts.count(a) * counts.count(b))) : 0;
      };
      return meanOfPairs(entities, pmi, topEntityPairs, (readerNode, other) => [
        ...new Set([readerNode, other]),
      ]);
    },
  };
}

/** SS: equation 33 over the pairs of one part of speech, or equation 39 over the top ones. */
export function synsetSimilarity(takesTop: boolean): Component {
  return {
    needs: 'English',
    defaults: { measure: 'wu-palmer', ...(takesTop && { topSynsetPairs: 10 }) },
    choices: { measure: MEASURES },
    grid: () => ({ measure: [...MEASURES], ...(takesTop && { topSynsetPairs: [3, 10, 30] }) }),
    async build(sources, { measure, topSynsetPairs = 0 }) {
      const [space, similarity] = [await sources.synsets(), await SynsetSimilarity.load()];
      const { ancestors } = similarity.hierarchy;
      return meanOfPairs(
        space,
        (synset) => similarity.against(measure, synset),
        topSynsetPairs,
        (readerNode, other) => ancestors.path(readerNode, other),
      );
    },
  };
}

/** Equation 42: e^δ / (e^δ + 1) · −log_2H(d / 2H), where δ is the depth of the common ancestor. */
function conceptSimilarity({ hierarchy: { ancestors, depths, height } }: Space): Measure {
  return (concept) => {
    const conceptCosts = ancestors.mark(concept).costs;
    return (other) => {
      if (other === concept) return 1;
      const { nodes, costs } = ancestors.from(other);
      let [d, depth] = [2 * height, 0];
      for (let index = 0; index < nodes.length; index++) {
        const length = costs[index] + (conceptCosts[ancestors.indexOf(nodes[index])] ?? Infinity);
        if (length < d) [d, depth] = [length, depths[nodes[index]]];
      }
      return (1 - Math.log(d) / Math.log(2 * height)) / (1 + Math.exp(-depth));
    };
  };
}

/** OBSM. Equation 43: the mean over the article's concepts of the best Csim · w. */
export const ontologySimilarity: Component = {
  needs: 'concepts',
  // k in equation 44.
  defaults: { smoothing: 1 },
  grid: () => ({ smoothing: [0, 1, 4] }),
  async build({ concepts: space }, { smoothing }) {
    const [weighting, measure, clicks, sums] = [
      frequencyIdf(space),
      conceptSimilarity(space),
      new SparseAccumulator(space.size),
      new SparseAccumulator(space.size),
    ];
    return (reader) => {
      const readerNodes = countClicks(clicks, space, reader).nodes;
      sums.clear();
      for (const article of reader.history) sums.addTerms(weighting(article));
      for (const node of reader.tags) sums.add(node, space.idf(node));
      const rowOf = rowsAgainst(readerNodes, measure);
      return (article, reasons) => {
        const { nodes, weights } = weighting(article);
        let sum = 0;
        for (let index = 0; index < nodes.length; index++) {
          const terms = rowOf(nodes[index]).map((similarity, place) => {
            if (similarity === 0) return 0;
            // Equation 44: w = 2 / (1 + e^(k·τ)), τ = |wⁿ − wᵘ| / max(wⁿ, wᵘ).
            const readerWeight = sums.values[readerNodes[place]] / clicks.values[readerNodes[place]];
            return (
              (2 * similarity) /
              (1 +
                Math.exp(
                  smoothing *
                    (Math.abs(weights[index] - readerWeight) / Math.max(weights[index], readerWeight) || 0),
                ))
            );
          });
          const best = terms.reduce((max, term) => Math.max(max, term), 0);
          if (best > 0)
            reasons?.push(
              reasonOf(
                space,
                space.hierarchy.ancestors.path(readerNodes[terms.indexOf(best)], nodes[index]),
                best / nodes.length,
              ),
            );
          sum += best;
        }
        return sum / nodes.length || NaN;
      };
    };
  },
};
