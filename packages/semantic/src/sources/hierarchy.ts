import {
  groupByKey,
  IntBuffer,
  listAt,
  listCount,
  owners,
  take,
  type Graph,
  type Lists,
} from '@newsloom/core';
import { Reachability } from './reachability';

/** Wikidata's, RDFS's, SKOS's and WordNet's relations to a parent. */
export const PARENT_RELATIONS = [
  'P31',
  'P279',
  'subClassOf',
  'type',
  'broader',
  'hypernym',
  'instance hypernym',
];
const CHILD_RELATION = 'narrower';
const MAX_ANCESTORS = 64;

/** An IRI's last part. */
export function localName(id: string): string {
  return /[^/#:]*$/.exec(id)?.[0] || id;
}

function parentsIn(
  { relationIds, offsets, relations, tails }: Graph,
  parentRelations: readonly string[],
): Lists {
  const directions = relationIds.map((id) =>
    parentRelations.includes(id) || parentRelations.includes(localName(id))
      ? 1
      : -Number(localName(id) === CHILD_RELATION),
  );
  const [children, parents] = [new IntBuffer(), new IntBuffer()];
  owners(offsets).forEach((head, edge) => {
    const direction = directions[relations[edge]];
    if (direction === 0) return;
    children.push(direction > 0 ? head : tails[edge]);
    parents.push(direction > 0 ? tails[edge] : head);
  });
  const grouped = groupByKey(children.toArray(), offsets.length - 1);
  return { offsets: grouped.offsets, values: take(parents.toArray(), grouped.values) };
}

/** Breadth first, down from the roots. A cycle that no root leads to gets one of its nodes as a root. */
function depthsOf(parents: Lists): Int32Array {
  const count = listCount(parents);
  const [edges, childOf] = [groupByKey(parents.values, count), owners(parents.offsets)];
  const depths = new Int32Array(count).fill(-1);
  const descend = (queue: number[]): void => {
    for (const root of queue) depths[root] = 0;
    for (const node of queue) {
      for (const edge of listAt(edges, node)) {
        if (depths[childOf[edge]] >= 0) continue;
        depths[childOf[edge]] = depths[node] + 1;
        queue.push(childOf[edge]);
      }
    }
  };
  descend([...depths.keys()].filter((node) => parents.offsets[node] === parents.offsets[node + 1]));
  for (let start = 0; start < count; start++) {
    if (depths[start] >= 0) continue;
    let node = start;
    for (const passed = new Set<number>(); !passed.has(node); node = parents.values[parents.offsets[node]])
      passed.add(node);
    descend([node]);
  }
  return depths;
}

/** Classes and their parents. It may have cycles, and several parents for a node. */
export class Hierarchy {
  readonly parents: Lists;
  readonly ancestors: Reachability;
  /** The fewest edges up to a root. */
  readonly depths: Int32Array;
  /** In levels. */
  readonly height: number;

  constructor(graph: Graph, parentRelations: readonly string[]) {
    this.parents = parentsIn(graph, parentRelations);
    this.ancestors = new Reachability(this.parents, { hops: Infinity, nodes: MAX_ANCESTORS });
    this.depths = depthsOf(this.parents);
    this.height = 1 + this.depths.reduce((max, depth) => Math.max(max, depth), 0);
  }
}
