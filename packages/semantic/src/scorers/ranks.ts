// Each concept gets a value from the reader's history, and an article scores the sum over its concepts: equations 27 to 30.
import { groupByKey, listAt, memoize } from '@newsloom/core';
import { reasonOf, type Component, type ArticleScorer } from '../scorer';
import type { Space } from '../sources/space';
import { SparseAccumulator, type Terms } from '../sparse-accumulator';
import { countClicks } from './profiles';

function sumScorer(
  space: Space,
  termsOf: (article: number) => Terms,
  nodeValue: (node: number) => number,
  pathTo: (node: number) => number[] = (node) => [node],
): ArticleScorer {
  return (article, reasons) => {
    const { nodes, weights } = termsOf(article);
    let sum = 0;
    for (let index = 0; index < nodes.length; index++) {
      const term = weights[index] * nodeValue(nodes[index]);
      if (term !== 0) reasons?.push(reasonOf(space, pathTo(nodes[index]), term));
      sum += term;
    }
    return sum || NaN;
  };
}

/** Each of an article's concepts once, and with `isExtended` their neighbours too. */
function presence(space: Space, isExtended: boolean = false): (article: number) => Terms {
  return space.memoizeByArticle((article) => {
    const mentioned = Array.from(space.counts(article).nodes);
    const nodes = isExtended
      ? [...new Set([...mentioned, ...mentioned.flatMap(space.neighbours)])]
      : mentioned;
    return { nodes, weights: nodes.map(() => 1) };
  });
}

/** RSR, and RSR 2, which extends the article too and fits the constants. */
export function rankedSemantic(isSecond: boolean): Component {
  return {
    needs: 'concepts',
    defaults: { related: 0.5, unrelated: -0.1 },
    grid: isSecond ? () => ({ related: [0.05, 0.2, 0.5], unrelated: [0, -0.1] }) : undefined,
    async build({ concepts: space }, { related, unrelated }) {
      const [termsOf, clicks, ranks] = [
        presence(space, isSecond),
        new SparseAccumulator(space.size),
        new SparseAccumulator(space.size),
      ];
      return (reader) => {
        // Equation 27, summed over the rows. Every concept would also get unrelated · Σ w, which min-max removes.
        ranks.clear();
        for (const node of countClicks(clicks, space, reader).nodes) {
          ranks.add(node, (1 - unrelated) * clicks.values[node]);
          for (const other of space.neighbours(node))
            ranks.add(other, (related - unrelated) * clicks.values[node]);
        }
        const min = ranks.nodes.reduce((low, node) => Math.min(low, ranks.values[node]), Infinity);
        const total = ranks.nodes.reduce((sum, node) => sum + (ranks.values[node] - min), 0);
        // Equation 28. Where all ranks are equal, each is 1.
        const nodeValue = (node: number): number =>
          !ranks.has(node) ? 0 : total > 0 ? (ranks.values[node] - min) / total : 1 / ranks.nodes.length;
        return sumScorer(space, termsOf, nodeValue);
      };
    },
  };
}

/** ePaper. Equation 29: Σ Nᵢ·Sᵢ / Σ Nⱼ, with each of the article's concepts at its best match. */
export const hierarchicalMatch: Component = {
  needs: 'concepts',
  // S, where the reader's concept is the article's parent, its child, and so on. A perfect match has 1.
  defaults: { parent: 0.4, child: 0.7, grandparent: 0.2, grandchild: 0.4 },
  grid: () => ({ parent: [0.1, 0.4, 0.8], child: [0.3, 0.7] }),
  async build({ concepts: space }, { parent, child, grandparent, grandchild }) {
    const { ancestors } = space.hierarchy;
    const [termsOf, clicks, fromBelow] = [
      presence(space),
      new SparseAccumulator(space.size),
      new SparseAccumulator(space.size),
    ];
    /** The concept, its parents and its grandparents, each with its match score. */
    const matches = (node: number, scores: number[]): number[][] => {
      const { nodes, costs } = ancestors.from(node);
      return nodes
        .filter((_, index) => costs[index] < scores.length)
        .map((other, index) => [other, scores[costs[index]]]);
    };
    const [above, below] = [
      [1, parent, grandparent],
      [1, child, grandchild],
    ].map((scores) => memoize((node) => matches(node, scores)));
    return (reader) => {
      const readerNodes = countClicks(clicks, space, reader).nodes;
      const total = readerNodes.reduce((sum, node) => sum + clicks.values[node], 0) || 1;
      const matched = new Map<number, number>();
      fromBelow.clear();
      for (const node of readerNodes) {
        for (const [other, S] of below(node)) {
          if (clicks.values[node] * S <= fromBelow.values[other]) continue;
          fromBelow.set(other, clicks.values[node] * S);
          matched.set(other, node);
        }
      }
      const bestOf = (node: number): number[] =>
        above(node).reduce(
          (best, [other, S]) =>
            clicks.values[other] * S > best[1] ? [other, clicks.values[other] * S] : best,
          [matched.get(node) ?? node, fromBelow.values[node]],
        );
      return sumScorer(
        space,
        termsOf,
        (node) => bestOf(node)[1] / total,
        (node) => ancestors.path(bestOf(node)[0], node),
      );
    };
  },
};

/** Magellan. Equation 30: centrality / prestige rank, in the domain of the reader's concepts and their neighbours. α only scales the score, and is 1. */
export const domainImportance: Component = {
  needs: 'concepts',
  // w_r
  defaults: { strength: 0.8 },
  grid: () => ({ strength: [0.4, 0.8, 1] }),
  async build({ concepts: space }, { strength }) {
    const [clicks, domain] = [new SparseAccumulator(space.size), new SparseAccumulator(space.size)];
    return (reader) => {
      const readerNodes = countClicks(clicks, space, reader).nodes;
      const indexOf = (node: number): number => {
        if (!domain.has(node)) domain.set(node, domain.nodes.length);
        return domain.values[node];
      };
      domain.clear();
      readerNodes.forEach(indexOf);
      // An edge's two ends lie side by side.
      const ends: number[] = [];
      for (const node of readerNodes)
        for (const other of space.neighbours(node)) ends.push(indexOf(node), indexOf(other));
      const { nodes } = domain;
      const endsAt = groupByKey(Int32Array.from(ends), nodes.length);
      const top = readerNodes.reduce(
        (best, node, place) => (space.outDegree(node) > space.outDegree(readerNodes[best]) ? place : best),
        0,
      );
      const [hops, previous, queue] = [
        new Int32Array(nodes.length).fill(-1),
        new Int32Array(nodes.length),
        readerNodes.length > 0 ? [top] : [],
      ];
      hops[top] = 0;
      for (const place of queue) {
        for (const end of listAt(endsAt, place)) {
          const other = ends[end ^ 1];
          if (hops[other] >= 0) continue;
          [hops[other], previous[other]] = [hops[place] + 1, place];
          queue.push(other);
        }
      }
      const nodeValue = memoize((node) => {
        const distance = domain.has(node) ? hops[domain.values[node]] : -1;
        if (distance < 0) return 0;
        const rank =
          1 +
          nodes.reduce((above, other) => above + Number(space.inDegrees[other] > space.inDegrees[node]), 0);
        return strength ** distance / Math.max(1, distance) / rank;
      });
      const pathTo = (place: number): number[] => [
        ...(place === top ? [] : pathTo(previous[place])),
        nodes[place],
      ];
      return sumScorer(space, space.counts, nodeValue, (node) => pathTo(domain.values[node]));
    };
  },
};
