import { listAt, memoize } from '@newsloom/core';
import { Hierarchy, PARENT_RELATIONS } from '../sources/hierarchy';
import { WordNet } from './wordnet';

export const MEASURES = ['wu-palmer', 'leacock-chodorow', 'resnik', 'lin', 'jiang-conrath'] as const;
export type MeasureName = (typeof MEASURES)[number];

/** Jiang and Conrath's measure is infinite for equal synsets. */
const MAX_JIANG_CONRATH = 2;
const VERB = 1;

let loading: Promise<SynsetSimilarity> | undefined;

/** Equations 34 to 38, for two nouns or two verbs. Verbs have many roots, so they get a virtual one above those. */
export class SynsetSimilarity {
  readonly hierarchy: Hierarchy;
  /** For nouns and verbs: the tag counts, each plus 1, of a synset and all below it. */
  readonly counts: Float64Array;
  readonly totals: number[] = [0, 0];
  private readonly content: Float64Array;
  /** The most edges up to a root. */
  private readonly longest: (synset: number) => number;
  /** D, for nouns and verbs. */
  private readonly heights: number[] = [0, 0];

  private constructor(readonly wordNet: WordNet) {
    const { parts, tagCounts, graph } = wordNet;
    const { parents } = (this.hierarchy = new Hierarchy(graph, PARENT_RELATIONS));
    const isOpen = new Uint8Array(parts.length);
    this.longest = memoize((synset) => {
      isOpen[synset] = 1;
      const edges = listAt(parents, synset).reduce(
        (max, parent) => (isOpen[parent] ? max : Math.max(max, 1 + this.longest(parent))),
        0,
      );
      isOpen[synset] = 0;
      return edges;
    });
    this.counts = new Float64Array(parts.length);
    const countedFor = new Int32Array(parts.length).fill(-1);
    const count = (node: number, synset: number): void => {
      if (countedFor[node] === synset) return;
      countedFor[node] = synset;
      this.counts[node] += tagCounts[synset] + 1;
      for (let edge = parents.offsets[node]; edge < parents.offsets[node + 1]; edge++)
        count(parents.values[edge], synset);
    };
    for (let synset = 0; parts[synset] <= VERB; synset++) {
      count(synset, synset);
      this.totals[parts[synset]] += tagCounts[synset] + 1;
      this.heights[parts[synset]] = Math.max(
        this.heights[parts[synset]],
        this.longest(synset) + parts[synset],
      );
    }
    // IC(s) = −ln p(s)
    this.content = this.counts.map(
      (subtreeCount, synset) => -Math.log(subtreeCount / this.totals[parts[synset]]),
    );
  }

  static load(): Promise<SynsetSimilarity> {
    return (loading ??= WordNet.load().then((wordNet) => new SynsetSimilarity(wordNet)));
  }

  /** NaN for two parts of speech, and for adjectives and adverbs, which have no hierarchy. */
  between(measure: MeasureName, left: number, right: number): number {
    return this.against(measure, left)(right);
  }

  /** The same, for many pairs with one synset. It holds until the next call. */
  against(measure: MeasureName, a: number): (b: number) => number {
    const { parts } = this.wordNet;
    if (parts[a] > VERB) return () => NaN;
    const { costs } = this.hierarchy.ancestors.mark(a);
    return (b) => (parts[b] === parts[a] ? this.measure(measure, a, costs, b) : NaN);
  }

  /** `a` is marked, and `costs` are its distances to its ancestors, the furthest last. */
  private measure(measure: MeasureName, a: number, costs: number[], b: number): number {
    const { content } = this;
    const part = this.wordNet.parts[a];
    if (measure === 'resnik') return this.subsumerContent(b);
    if (measure === 'lin') return a === b ? 1 : (2 * this.subsumerContent(b)) / (content[a] + content[b]);
    if (measure === 'jiang-conrath')
      return Math.min(
        MAX_JIANG_CONRATH,
        1 / Math.max(0, content[a] + content[b] - 2 * this.subsumerContent(b)),
      );
    const { ancestors } = this.hierarchy;
    const otherCosts = ancestors.from(b).costs;
    const viaRoot =
      part === VERB ? costs[costs.length - 1] + otherCosts[otherCosts.length - 1] + 2 : Infinity;
    if (measure === 'wu-palmer') return this.wuPalmer(costs, b) || 2 / (viaRoot + 2);
    return -Math.log((Math.min(ancestors.distanceTo(b), viaRoot) + 1) / (2 * this.heights[part]));
  }

  /** IC of the most informative subsumer of `b` and the marked synset. */
  private subsumerContent(b: number): number {
    const { ancestors } = this.hierarchy;
    let max = 0;
    for (const node of ancestors.from(b).nodes)
      if (ancestors.indexOf(node) >= 0 && this.content[node] > max) max = this.content[node];
    return max;
  }

  /** 2·depth / (length + 2·depth), at the deepest subsumer; 0 if there is none. Depth counts nodes, and length edges. */
  private wuPalmer(markedCosts: number[], b: number): number {
    const { ancestors, depths } = this.hierarchy;
    const { nodes, costs } = ancestors.from(b);
    let [deepest, best] = [-1, 0];
    for (let index = 0; index < nodes.length; index++) {
      const place = ancestors.indexOf(nodes[index]);
      if (place < 0 || depths[nodes[index]] < deepest) continue;
      const depth = this.longest(nodes[index]) + 1;
      const value = (2 * depth) / (markedCosts[place] + costs[index] + 2 * depth);
      best = depths[nodes[index]] > deepest ? value : Math.max(best, value);
      deepest = depths[nodes[index]];
    }
    return best;
  }
}
