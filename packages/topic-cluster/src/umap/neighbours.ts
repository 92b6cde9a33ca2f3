import { mixSeeds, range, Stage, type Controls } from '@newsloom/core';
import type { PaddedRows, Struct, Workspace } from '@newsloom/kernels';
import { firstNodeHolding } from '../balanced-tree';

/** A random projection tree, as `assembly/neighbours/projection-tree.ts` lays it out. */
export interface Tree {
  firstLeaf: number;
  order: Int32Array;
  splits: Int32Array;
}

export interface NeighbourLists {
  count: number;
  neighbours: number;
  points: Struct<'PointSet'>;
  struct: Struct<'NeighbourGraph'>;
  free(): void;
}

/** Up to here, comparing all pairs is about as quick as approximating. */
const EXACT_POINTS = 4096;
const TREES = 8;
const LEAF_SIZE = 128;
/** Subtrees of this size are finished in one go, while their points are in the cache. */
const SUBTREE_SIZE = 2048;
const MAX_PASSES = 12;
/** The descent ends once less than this share of the neighbours is new. */
const SETTLED_SHARE = 0.01;
/** Trees kept for finding the neighbours of new points. */
const SEARCH_TREES = 4;

export function emptyLists(workspace: Workspace, rows: PaddedRows, neighbours: number): NeighbourLists {
  const count = rows.rows;
  const squaredLengths = workspace.floats(count);
  const points = workspace.struct('PointSet', {
    rows: rows.data,
    rowBytes: 4 * rows.stride,
    count,
    squaredLengths,
  });
  const arrays = {
    lists: workspace.ints(2 * count * neighbours),
    limits: workspace.floats(count),
    locks: workspace.ints(count),
  };
  const struct = workspace.struct('NeighbourGraph', { points, neighbours, ...arrays });
  workspace.reserveScratch(4 * rows.stride + 64 * neighbours + count / 8);
  workspace.run('startNeighbourLists', { count, grain: 4096 }, struct);
  return {
    count,
    neighbours,
    points,
    struct,
    free: () => workspace.free(squaredLengths, points, struct, ...Object.values(arrays)),
  };
}

async function joinLeaves(
  workspace: Workspace,
  lists: NeighbourLists,
  seed: number,
  controls: Controls,
): Promise<Tree> {
  const firstLeaf = firstNodeHolding(Math.max(LEAF_SIZE, 2 * lists.neighbours + 4), lists.count);
  const subtrees = Math.min(firstLeaf, firstNodeHolding(SUBTREE_SIZE, lists.count));
  const tree = {
    firstLeaf,
    order: workspace.ints(range(lists.count)),
    splits: workspace.ints(3 * firstLeaf),
  };
  const struct = workspace.struct('ProjectionTree', tree);
  const keys = workspace.floats(lists.count);
  for (let level = 1; level < subtrees; level *= 2) {
    await workspace.runPaced(
      controls,
      'splitProjectionNodes',
      { count: level, grain: 1 },
      lists.points,
      struct,
      level,
      keys,
      seed,
    );
  }
  await workspace.runPaced(
    controls,
    'joinSubtrees',
    { count: subtrees, grain: 1 },
    lists.struct,
    struct,
    subtrees,
    keys,
    seed,
  );
  workspace.free(keys);
  return tree;
}

/** Fills each point's list, and returns trees that lead a new point to its surroundings. */
export async function findNeighbours(
  workspace: Workspace,
  lists: NeighbourLists,
  seed: number,
  controls: Controls,
): Promise<Tree[]> {
  const { count, struct } = lists;
  if (count <= EXACT_POINTS) {
    const order = workspace.ints(range(count));
    await workspace.runPaced(
      new Stage('Nearest neighbours', count, controls),
      'joinAll',
      { count, grain: 32 },
      struct,
      order,
    );
    return [{ firstLeaf: 1, order: order.slice(), splits: new Int32Array(0) }];
  }

  const stage = new Stage('Nearest neighbours', TREES + MAX_PASSES, controls);
  const trees: Tree[] = [];
  while (trees.length < TREES) {
    trees.push(await joinLeaves(workspace, lists, mixSeeds(seed, trees.length), controls));
    await stage.advance();
  }
  const capacity = Math.min(60, lists.neighbours + 10);
  const samples = workspace.ints(2 * count * (1 + capacity));
  const candidates = workspace.struct('Candidates', { capacity, samples });
  const fresh = workspace.ints(1);
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    fresh[0] = 0;
    await workspace.runPaced(
      controls,
      'sampleCandidates',
      { count, grain: 4096, serial: true },
      struct,
      candidates,
      mixSeeds(seed, pass),
    );
    await workspace.runPaced(controls, 'ageNeighbours', { count, grain: 4096 }, struct, candidates, fresh);
    // A tree's order keeps consecutive points near each other, and their candidates in the cache.
    await workspace.runPaced(
      controls,
      'joinCandidates',
      { count, grain: 256 },
      struct,
      candidates,
      trees[0].order,
    );
    await stage.advance();
    if (fresh[0] < SETTLED_SHARE * count * lists.neighbours) break;
  }
  await stage.finish();
  workspace.free(samples);
  return trees
    .slice(0, SEARCH_TREES)
    .map(({ firstLeaf, order, splits }) => ({ firstLeaf, order: order.slice(), splits: splits.slice() }));
}
