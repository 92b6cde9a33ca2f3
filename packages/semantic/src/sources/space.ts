import { inDegreesOf, listCount, ListsBuilder, memoize, range, take, type Graph } from '@newsloom/core';
import type { Terms } from '../sparse-accumulator';
import { Hierarchy } from './hierarchy';

/** Of a hub's edges, those to the rarest nodes are kept. */
const MAX_EDGES = 50;

export interface SpaceInputs {
  kind: 'concept' | 'synset';
  graph: Graph;
  id(node: number): string;
  label(node: number): string;
  /** An article's nodes, with repeats. */
  mentions(article: number): Int32Array;
  /** The articles that document frequencies are counted in. */
  fittable: Int32Array;
  parentRelations: readonly string[];
}

function withoutHubs(graph: Graph, inDegrees: Int32Array): Graph {
  const { offsets, relations, tails } = graph;
  const kept = new ListsBuilder();
  for (let node = 0; node < offsets.length - 1; node++) {
    const [first, count] = [offsets[node], offsets[node + 1] - offsets[node]];
    if (count <= MAX_EDGES) for (let edge = first; edge < first + count; edge++) kept.push(edge);
    else {
      const byRarity = range(count).sort(
        (left, right) => inDegrees[tails[first + left]] - inDegrees[tails[first + right]] || left - right,
      );
      for (const edge of byRarity.subarray(0, MAX_EDGES)) kept.push(first + edge);
    }
    kept.endList();
  }
  const edges = kept.build();
  return {
    ...graph,
    offsets: edges.offsets,
    relations: take(relations, edges.values),
    tails: take(tails, edges.values),
  };
}

/** What articles are described by: entities, an ontology's concepts, or synsets, and the relations among them. */
export class Space {
  readonly kind: SpaceInputs['kind'];
  readonly id: SpaceInputs['id'];
  readonly label: SpaceInputs['label'];
  readonly size: number;
  readonly mentions: SpaceInputs['mentions'];
  /** With at most 50 edges from a node. The degrees and the hierarchy are those of the whole graph. */
  readonly graph: Graph;
  readonly inDegrees: Int32Array;
  /** How many of the counted articles have each node. */
  readonly frequencies: Int32Array;
  readonly documents: number;
  /** An article's distinct nodes, and how often it has each. */
  readonly counts: (article: number) => Terms;
  /** A node's distinct neighbours, itself left out. */
  readonly neighbours: (node: number) => number[];
  private knownHierarchy?: Hierarchy;
  private readonly knownCounts: Map<number, Terms> = new Map();
  /** Rises when an article changes after its counts were read. */
  private revision: number = 0;

  constructor(private readonly inputs: SpaceInputs) {
    const { graph, mentions, fittable } = inputs;
    this.kind = inputs.kind;
    this.id = inputs.id;
    this.label = inputs.label;
    this.mentions = mentions;
    this.documents = fittable.length;
    this.size = listCount({ offsets: graph.offsets, values: graph.tails });
    [this.inDegrees, this.frequencies] = [inDegreesOf(graph), new Int32Array(this.size)];
    for (const article of fittable) for (const node of new Set(mentions(article))) this.frequencies[node]++;
    const { offsets, tails } = (this.graph = withoutHubs(graph, this.inDegrees));
    this.neighbours = memoize((node) =>
      [...new Set(tails.subarray(offsets[node], offsets[node + 1]))].filter((tail) => tail !== node),
    );
    const count = (article: number): Terms => {
      const counts = new Map<number, number>();
      for (const node of mentions(article)) counts.set(node, (counts.get(node) ?? 0) + 1);
      return { nodes: [...counts.keys()], weights: [...counts.values()] };
    };
    this.counts = (article) => this.knownCounts.getOrInsertComputed(article, count);
  }

  /** Like `memoize`, for a value that is derived from an article's `counts`. It follows `invalidate`. */
  memoizeByArticle<Value>(compute: (article: number) => Value): (article: number) => Value {
    const known = new Map<number, Value>();
    let { revision } = this;
    return (article) => {
      if (revision !== this.revision) known.clear();
      revision = this.revision;
      return known.getOrInsertComputed(article, compute);
    };
  }

  /** Call it when an article's mentions have changed. Document frequencies stay as they are. */
  invalidate(article: number): void {
    if (this.knownCounts.delete(article)) this.revision++;
  }

  get hierarchy(): Hierarchy {
    return (this.knownHierarchy ??= new Hierarchy(this.inputs.graph, this.inputs.parentRelations));
  }

  outDegree(node: number): number {
    return this.inputs.graph.offsets[node + 1] - this.inputs.graph.offsets[node];
  }

  /** ln(|D| / the articles that have it). A node that none of them has counts as being in one. */
  idf(node: number): number {
    return Math.log(this.documents / Math.max(1, this.frequencies[node]));
  }
}
