import { rowOf, zeroVectors, type Vectors } from '@newsloom/core';
import type { Workspace } from '@newsloom/kernels';
import { MISSING_BIN, type Binned } from './binning';

/** Trees as kernels/assembly/trees/forest.ts lays them out. */
export interface Forest {
  /** Tree t has the splits from offsets[t], and the leaves from offsets[t] + t. */
  offsets: Int32Array;
  /** Four for each split: the leaf that it divides, the feature, the last bin that stays, and 1 if missing values stay. */
  splits: Int32Array;
  /** For each leaf, what it adds to a score. */
  values: Float32Array;
}

/** About this many splits of a block are worth handing to another thread. */
const SPLITS_PER_GRAIN = 2 ** 15;

/** Adds the trees [first, end) to `scores`. Everything is in the workspace, and `scores` is padded to whole blocks. */
export function addTrees(
  workspace: Workspace,
  { offsets, splits, values }: Forest,
  first: number,
  end: number,
  { bins, stride, blocks }: Binned,
  scores: Float32Array,
): void {
  const grain = Math.ceil(SPLITS_PER_GRAIN / (offsets[end] - offsets[first] + 16));
  workspace.run(
    'addTrees',
    { count: blocks, grain },
    bins,
    stride,
    splits,
    offsets,
    values,
    first,
    end,
    scores,
  );
}

/** What each split adds to the expected score of a row that stays or moves, and the expected score before any split. */
export interface Steps {
  staying: Float64Array;
  moving: Float64Array;
  expected: number;
}

/** `counts` are each leaf's training rows. */
export function stepsOf({ offsets, splits, values }: Forest, counts: Int32Array): Steps {
  const [means, sizes] = [Float64Array.from(values), Float64Array.from(counts)];
  const steps = {
    staying: new Float64Array(splits.length / 4),
    moving: new Float64Array(splits.length / 4),
    expected: 0,
  };
  for (let tree = 0; tree < offsets.length - 1; tree++) {
    const root = offsets[tree] + tree;
    // Undoing the splits, the latest first, joins the leaves again.
    for (let split = offsets[tree + 1] - 1; split >= offsets[tree]; split--) {
      const [left, right] = [root + splits[4 * split], split + tree + 1];
      const mean = (sizes[left] * means[left] + sizes[right] * means[right]) / (sizes[left] + sizes[right]);
      [steps.staying[split], steps.moving[split]] = [means[left] - mean, means[right] - mean];
      means[left] = mean;
      sizes[left] += sizes[right];
    }
    steps.expected += means[root];
  }
  return steps;
}

/** Path attribution (Saabas, 2014): each split on a row's way credits its feature with the change in the expected score. */
export function attribute(
  { offsets, splits }: Forest,
  { staying, moving, expected }: Steps,
  base: number,
  { rows, bins, stride }: Binned,
  features: number,
): Vectors {
  const contributions = zeroVectors(rows, features + 1);
  const sums = new Float64Array(features + 1);
  for (let row = 0; row < rows; row++) {
    sums.fill(0)[features] = base + expected;
    for (let tree = 0; tree < offsets.length - 1; tree++)
      for (let leaf = 0, split = offsets[tree]; split < offsets[tree + 1]; split++) {
        if (splits[4 * split] !== leaf) continue;
        const feature = splits[4 * split + 1];
        const bin = bins[feature * stride + row];
        const stays = bin === MISSING_BIN ? splits[4 * split + 3] === 1 : bin <= splits[4 * split + 2];
        sums[feature] += stays ? staying[split] : moving[split];
        if (!stays) leaf = split - offsets[tree] + 1;
      }
    rowOf(contributions, row).set(sums);
  }
  return contributions;
}
