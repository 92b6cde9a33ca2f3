import type { Lists } from '@newsloom/core';

/** The nodes that one leads to, itself first, each with its cost and the place of the node before it. */
export interface Reached {
  nodes: number[];
  costs: number[];
  previous: number[];
}

/** Walks along edges, breadth first. Cycles and hubs cannot make a walk long. */
export class Reachability {
  private readonly known: (Reached | undefined)[];
  /** For the marked node: each node's place among those it reaches, plus 1. */
  private readonly places: Int32Array;
  private marked?: Reached;

  constructor(
    private readonly edges: Lists,
    private readonly limits: { hops: number; nodes: number },
    private readonly costOf: (from: number, to: number) => number = () => 1,
  ) {
    this.known = new Array(edges.offsets.length - 1);
    this.places = new Int32Array(edges.offsets.length - 1);
  }

  from(start: number): Reached {
    return (this.known[start] ??= this.walk(start));
  }

  /** Marks a start node. `indexOf` and `distanceTo` refer to it until the next call. */
  mark(start: number): Reached {
    const { places, marked } = this;
    for (let index = 0; marked && index < marked.nodes.length; index++) places[marked.nodes[index]] = 0;
    const reached = (this.marked = this.from(start));
    for (let index = 0; index < reached.nodes.length; index++) places[reached.nodes[index]] = index + 1;
    return reached;
  }

  /** -1 for a node that the marked one does not reach. */
  indexOf(node: number): number {
    return this.places[node] - 1;
  }

  /** The least cost at which the marked node and this one reach a common node; Infinity if there is none. */
  distanceTo(other: number): number {
    const { nodes, costs } = this.from(other);
    const markedCosts = (this.marked as Reached).costs;
    let min = Infinity;
    for (let index = 0; index < nodes.length; index++) {
      const place = this.places[nodes[index]];
      if (place > 0 && markedCosts[place - 1] + costs[index] < min)
        min = markedCosts[place - 1] + costs[index];
    }
    return min;
  }

  /** From `first` to `last`, through their cheapest common node. */
  path(first: number, last: number): number[] {
    const [left, right] = [this.from(first), this.from(last)];
    const sums = left.nodes.map(
      (node, index) => left.costs[index] + (right.costs[right.nodes.indexOf(node)] ?? Infinity),
    );
    const meeting = sums.indexOf(Math.min(...sums));
    if (sums[meeting] === Infinity) return [first, last];
    const back = ({ nodes, previous }: Reached, index: number): number[] =>
      index < 0 ? [] : [nodes[index], ...back({ nodes, previous, costs: [] }, previous[index])];
    return [
      ...back(left, meeting).reverse(),
      ...back(right, right.nodes.indexOf(left.nodes[meeting])).slice(1),
    ];
  }

  private walk(start: number): Reached {
    const { offsets, values } = this.edges;
    const [nodes, costs, previous, hops] = [[start], [0], [-1], [0]];
    for (let index = 0; index < nodes.length && hops[index] < this.limits.hops; index++) {
      for (
        let edge = offsets[nodes[index]];
        edge < offsets[nodes[index] + 1] && nodes.length < this.limits.nodes;
        edge++
      ) {
        const cost = costs[index] + this.costOf(nodes[index], values[edge]);
        let place = nodes.indexOf(values[edge]);
        if (place < 0) hops[(place = nodes.push(values[edge]) - 1)] = hops[index] + 1;
        if (!(costs[place] <= cost)) [costs[place], previous[place]] = [cost, index];
      }
    }
    return { nodes, costs, previous };
  }
}
