import { range, type Controls, type Stage, type Vectors } from '@newsloom/core';
import type { Struct, Workspace } from '@newsloom/kernels';
import { firstNodeHolding } from '../balanced-tree';

const LEAF_SIZE = 32;

export interface KdTree {
  workspace: Workspace;
  struct: Struct<'KdTree'>;
  count: number;
  nodes: number;
  /** The point at each place in the tree. Kernels know points by their places. */
  order: Int32Array;
}

/** The neighbour lists of `assembly/neighbours/nearest-list.ts`. */
export class Nearest {
  readonly words: Int32Array;
  private readonly floats: Float32Array;

  constructor(
    workspace: Workspace,
    count: number,
    readonly neighbours: number,
  ) {
    this.words = workspace.uninitialised(Int32Array, 2 * count * neighbours);
    this.floats = new Float32Array(this.words.buffer, this.words.byteOffset, this.words.length);
  }

  place(query: number, rank: number): number {
    return this.words[2 * (query * this.neighbours + rank)] >> 1;
  }

  squaredDistance(query: number, rank: number): number {
    return this.floats[2 * (query * this.neighbours + rank) + 1];
  }
}

export async function buildKdTree(
  workspace: Workspace,
  points: Vectors,
  controls: Controls,
): Promise<KdTree> {
  const { rows: count, dimensions, stride, data } = workspace.paddedRows(points, 8);
  const firstLeaf = firstNodeHolding(LEAF_SIZE, count);
  const order = workspace.ints(range(count));
  const struct = workspace.struct('KdTree', {
    ...{ count, dimensions, firstLeaf, order },
    rowBytes: 4 * stride,
    rows: data,
    columns: workspace.floats(count * dimensions),
    boxes: workspace.floats(4 * firstLeaf * stride),
  });
  const keys = workspace.floats(count);
  for (let level = 1; level <= firstLeaf; level *= 2) {
    await workspace.runPaced(
      controls,
      'buildKdNodes',
      { count: level, grain: Math.ceil((4096 * level) / count) },
      struct,
      level,
      keys,
    );
  }
  workspace.free(keys);
  return { workspace, struct, count, nodes: 2 * firstLeaf, order };
}

/** Fills `found` for the rows in `queries`, or else for the tree's own points. */
export function searchKdTree(
  tree: KdTree,
  found: Nearest,
  pace: Stage,
  queries?: Float32Array,
): Promise<void> {
  const count = found.words.length / (2 * found.neighbours);
  return tree.workspace.runPaced(
    pace,
    'searchKdTree',
    { count, grain: 128 },
    tree.struct,
    queries ?? 0,
    found.neighbours,
    found.words,
  );
}
