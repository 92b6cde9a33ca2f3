// The candidate against each clicked article in turn: equations 24 to 26, 45 and 46.
import { reasonOf, type Component, type Scorer } from '../scorer';
import { Reachability } from '../sources/reachability';
import type { Space } from '../sources/space';
import { SparseAccumulator } from '../sparse-accumulator';
import { rowsAgainst, type Measure } from './pairs';
import { countClicks } from './profiles';

const AGGREGATES = ['mean', 'best'] as const;
const MAX_REACHED = 200;

/** Two articles' nodes, and the measure between the candidate's i-th and the clicked one's j-th. */
interface Table {
  candidate: ArrayLike<number>;
  clicked: number[];
  between(i: number, j: number): number;
}

interface Comparison {
  measure: Measure;
  /** Higher is nearer. */
  compare(table: Table): number;
  /** What `compare` gives for two articles with nothing between them. */
  unrelated: number;
  /** Undefined for two nodes with nothing between them. */
  explain(readerNode: number, other: number, value: number): { path: number[]; weight: number } | undefined;
}

/** Clicked articles without a node are left out. */
function overHistory(
  space: Space,
  { measure, compare, unrelated, explain }: Comparison,
  aggregate: string,
): Scorer {
  const profile = new SparseAccumulator(space.size);
  return (reader) => {
    const readerNodes = countClicks(profile, space, { ...reader, tags: new Int32Array() }).nodes;
    readerNodes.forEach((node, place) => profile.set(node, place));
    const clicks = Array.from(reader.history, (article) => Array.from(space.counts(article).nodes)).filter(
      ({ length }) => length > 0,
    );
    const rowOf = rowsAgainst(readerNodes, measure);
    return (article, reasons) => {
      const candidate = space.counts(article).nodes;
      if (candidate.length === 0 || clicks.length === 0) return NaN;
      const rows = Array.from(candidate, rowOf);
      const values = clicks.map((clicked) =>
        compare({ candidate, clicked, between: (i, j) => rows[i][profile.values[clicked[j]]] }),
      );
      for (let i = 0; reasons && i < rows.length; i++) {
        for (const found of rows[i].flatMap(
          (value, place) => explain(readerNodes[place], candidate[i], value) ?? [],
        ))
          reasons.push(reasonOf(space, found.path, found.weight));
      }
      const best = Math.max(...values);
      if (best <= unrelated) return NaN;
      return aggregate === 'best' ? best : values.reduce((sum, value) => sum + value) / values.length;
    };
  };
}

function bestOver(count: number, valueAt: (index: number) => number): number {
  let best = -Infinity;
  for (let index = 0; index < count; index++) best = Math.max(best, valueAt(index));
  return best;
}

function neighbourhoods(
  { graph }: Space,
  hops: number,
  costOf?: (from: number, to: number) => number,
): Reachability {
  return new Reachability(
    { offsets: graph.offsets, values: graph.tails },
    { hops, nodes: MAX_REACHED },
    costOf,
  );
}

/** |N(a) ∩ N(b)|, where N is a node and its neighbours. */
function sharedNeighbours(near: Reachability): Measure {
  return (node) => {
    near.mark(node);
    return (other) =>
      near.from(other).nodes.reduce((shared, neighbour) => shared + Number(near.indexOf(neighbour) >= 0), 0);
  };
}

/** Getahun's: the cosine over both texts' concepts, where one that a text lacks has its best enclosure ES(cᵢ, cⱼ) = |N(cᵢ) ∩ N(cⱼ)| / |N(cᵢ)|. */
export const relatedness: Component = {
  needs: 'concepts',
  defaults: { aggregate: 'mean' },
  choices: { aggregate: AGGREGATES },
  grid: () => ({ aggregate: [...AGGREGATES] }),
  async build({ concepts: space }, { aggregate }) {
    const near = neighbourhoods(space, 1);
    const sizeOf = (node: number): number => near.from(node).nodes.length;
    const compare = ({ candidate, clicked, between }: Table): number => {
      let [product, ofCandidate, ofClicked] = [0, candidate.length, clicked.length];
      for (let i = 0; i < candidate.length; i++) {
        const isShared = clicked.includes(candidate[i]);
        const enclosure = isShared
          ? 1
          : bestOver(clicked.length, (j) => between(i, j)) / sizeOf(candidate[i]);
        product += enclosure;
        if (!isShared) ofClicked += enclosure ** 2;
      }
      for (let j = 0; j < clicked.length; j++) {
        if (Array.prototype.includes.call(candidate, clicked[j])) continue;
        const enclosure = bestOver(candidate.length, (i) => between(i, j)) / sizeOf(clicked[j]);
        product += enclosure;
        ofCandidate += enclosure ** 2;
      }
      return product / Math.sqrt(ofCandidate * ofClicked);
    };
    const explain: Comparison['explain'] = (readerNode, other, shared) =>
      shared > 0 ? { path: near.path(readerNode, other), weight: shared / sizeOf(other) } : undefined;
    return overHistory(space, { measure: sharedNeighbours(near), compare, unrelated: 0, explain }, aggregate);
  },
};

/** The distance of two entities that are not connected: one more than the longest path. */
const capOf = (hops: number): number => 2 * hops + 1;

/** SED: minus the distance of equations 45 and 46, along paths through each entity's `hops` of outgoing edges. */
export const shortestDistance: Component = {
  needs: 'graph',
  defaults: { hops: 1, weighted: false, aggregate: 'mean' },
  choices: { aggregate: AGGREGATES },
  grid: () => ({ aggregate: [...AGGREGATES], weighted: [false, true] }),
  fallbackScore: ({ hops }) => -capOf(hops),
  async build({ entities: space }, { hops, weighted, aggregate }) {
    const near = neighbourhoods(space, 1);
    const shared = sharedNeighbours(near);
    // A weighted edge costs 1 less the Jaccard index of its ends' neighbourhoods.
    const costOf = (from: number, to: number): number => {
      const count = shared(from)(to);
      return 1 - count / (near.from(from).nodes.length + near.from(to).nodes.length - count);
    };
    const [reach, cap] = [neighbourhoods(space, hops, weighted ? costOf : undefined), capOf(hops)];
    const measure: Measure = (entity) => {
      reach.mark(entity);
      return (other) => -Math.min(cap, reach.distanceTo(other));
    };
    const compare = ({ candidate, clicked, between }: Table): number => {
      let [there, back] = [0, 0];
      for (let i = 0; i < candidate.length; i++) there += bestOver(clicked.length, (j) => between(i, j));
      for (let j = 0; j < clicked.length; j++) back += bestOver(candidate.length, (i) => between(i, j));
      return (there / candidate.length + back / clicked.length) / 2;
    };
    const explain: Comparison['explain'] = (readerNode, other, value) =>
      value > -cap ? { path: reach.path(readerNode, other), weight: cap + value } : undefined;
    return overHistory(space, { measure, compare, unrelated: -cap, explain }, aggregate);
  },
};
