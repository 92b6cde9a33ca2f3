// The reader gives each concept a worth, and an article sums the worth of its own: equations 27 to 30.
import { groupByKey, listAt, memoize } from '@newsloom/core';
import { reasonOf, type Component, type Judge } from '../scorer';
import type { Space } from '../sources/space';
import { Tally, type Terms } from '../tally';
import { countClicks } from './profiles';

function sumJudge(
  space: Space,
  termsOf: (article: number) => Terms,
  worthOf: (node: number) => number,
  pathTo: (node: number) => number[] = (node) => [node],
): Judge {
  return (article, reasons) => {
    const { nodes, weights } = termsOf(article);
    let sum = 0;
    for (let at = 0; at < nodes.length; at++) {
      const term = weights[at] * worthOf(nodes[at]);
      if (term !== 0) reasons?.push(reasonOf(space, pathTo(nodes[at]), term));
      sum += term;
    }
    return sum || NaN;
  };
}

/** Each of an article's concepts once, and with `isExtended` their neighbours too. */
function presence(space: Space, isExtended: boolean = false): (article: number) => Terms {
  return space.memoizeByArticle((article) => {
    const own = Array.from(space.counts(article).nodes);
    const nodes = isExtended ? [...new Set([...own, ...own.flatMap(space.neighbours)])] : own;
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
        new Tally(space.size),
        new Tally(space.size),
      ];
      return (reader) => {
        // Equation 27, summed over the rows. Every concept would also get unrelated · Σ w, which min-max removes.
        ranks.clear();
        for (const node of countClicks(clicks, space, reader).nodes) {
          ranks.add(node, (1 - unrelated) * clicks.values[node]);
          for (const other of space.neighbours(node))
            ranks.add(other, (related - unrelated) * clicks.values[node]);
        }
        const least = ranks.nodes.reduce((low, node) => Math.min(low, ranks.values[node]), Infinity);
        const total = ranks.nodes.reduce((sum, node) => sum + (ranks.values[node] - least), 0);
        // Equation 28. Where all ranks are equal, each is 1.
        const worthOf = (node: number): number =>
          !ranks.has(node) ? 0 : total > 0 ? (ranks.values[node] - least) / total : 1 / ranks.nodes.length;
        return sumJudge(space, termsOf, worthOf);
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
    const [termsOf, clicks, fromBelow] = [presence(space), new Tally(space.size), new Tally(space.size)];
    /** The concept, its parents and its grandparents, each with its match score. */
    const matches = (node: number, scores: number[]): number[][] => {
      const { nodes, costs } = ancestors.from(node);
      return nodes
        .filter((_, at) => costs[at] < scores.length)
        .map((other, at) => [other, scores[costs[at]]]);
    };
    const [above, below] = [
      [1, parent, grandparent],
      [1, child, grandchild],
    ].map((scores) => memoize((node) => matches(node, scores)));
    return (reader) => {
      const own = countClicks(clicks, space, reader).nodes;
      const total = own.reduce((sum, node) => sum + clicks.values[node], 0) || 1;
      const matched = new Map<number, number>();
      fromBelow.clear();
      for (const node of own) {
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
      return sumJudge(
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
    const [clicks, domain] = [new Tally(space.size), new Tally(space.size)];
    return (reader) => {
      const own = countClicks(clicks, space, reader).nodes;
      const placeOf = (node: number): number => {
        if (!domain.has(node)) domain.set(node, domain.nodes.length);
        return domain.values[node];
      };
      domain.clear();
      own.forEach(placeOf);
      // An edge's two ends lie side by side.
      const ends: number[] = [];
      for (const node of own)
        for (const other of space.neighbours(node)) ends.push(placeOf(node), placeOf(other));
      const { nodes } = domain;
      const endsAt = groupByKey(Int32Array.from(ends), nodes.length);
      const top = own.reduce(
        (best, node, place) => (space.outDegree(node) > space.outDegree(own[best]) ? place : best),
        0,
      );
      const [hops, previous, queue] = [
        new Int32Array(nodes.length).fill(-1),
        new Int32Array(nodes.length),
        own.length > 0 ? [top] : [],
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
      const worthOf = memoize((node) => {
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
      return sumJudge(space, space.counts, worthOf, (node) => pathTo(domain.values[node]));
    };
  },
};
