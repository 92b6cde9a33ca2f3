import { range, type Random } from '@newsloom/core';
import { roundUp, type Struct, type Workspace } from '@newsloom/kernels';
import { BINS, BLOCK_ROWS, type Binned } from './binning';
import type { BoostingSettings } from './inputs';

/** The gradients are scaled so that their sum is this, which 32 bits hold with room for rounding. */
const FULL_SCALE = 2 ** 30;
const ROWS_PER_GRAIN = 2 ** 14;
/** The words of a feature's best split, as kernels/assembly/trees/growth.ts writes it. */
const SPLIT = { gain: 0, threshold: 1, missingLeft: 2, left: 4, whole: 8, words: 12 };

/** Of some rows: g and h in whole numbers, and how many they are. */
type Sums = [first: number, second: number, count: number];

interface Leaf {
  /** Its rows' place in the partition. */
  start: number;
  sums: Sums;
  histogram: Int32Array;
  best?: { gain: number; feature: number; threshold: number; missingLeft: number; left: Sums };
}

export interface Tree {
  /** Four for each split, as in a Forest. */
  splits: number[];
  gains: number[];
  /** For each leaf. */
  values: number[];
  counts: number[];
}

/** Grows trees leaf by leaf, always splitting the one that gains most. */
export class Grower {
  /** Two for each row, which the objective writes before each tree. */
  readonly gradients: Float32Array;
  private readonly features: Int32Array;
  private readonly featureCount: number;
  private readonly rows: Int32Array;
  private readonly spareRows: Int32Array;
  private readonly gathered: Int32Array;
  private readonly histograms: Int32Array[] = [];
  /** For a leaf and its sibling. */
  private readonly splits: Int32Array[];
  private readonly sums: Float32Array;

  constructor(
    private readonly workspace: Workspace,
    private readonly binned: Binned,
    private readonly columns: number,
    private readonly settings: BoostingSettings,
  ) {
    const padded = binned.blocks * BLOCK_ROWS;
    this.featureCount = Math.max(1, Math.round(settings.featureFraction * columns));
    this.features = workspace.ints(roundUp(this.featureCount, 4));
    this.gradients = workspace.floats(2 * padded);
    [this.rows, this.spareRows, this.gathered] = [0, 1, 2].map(() => workspace.ints(padded + 1));
    this.splits = [0, 1].map(() => workspace.ints(SPLIT.words * this.features.length));
    this.sums = workspace.floats(2 * Math.ceil(binned.rows / ROWS_PER_GRAIN));
  }

  grow(random: Random): Tree {
    const { workspace, binned, settings, gradients, features, rows, spareRows, gathered } = this;
    features.set(random.shuffle(range(this.columns)).subarray(0, this.featureCount).sort());
    const [firstScale, secondScale] = this.quantise();
    const l2 = settings.l2 * secondScale;
    const growth = workspace.struct('Growth', {
      ...{ bins: binned.bins, stride: binned.stride, features, gradients, rows, spareRows, gathered, l2 },
      minRows: settings.minLeafRows,
      minHessian: Math.max(1, settings.minLeafHessian * secondScale),
    });
    const leaves: Leaf[] = [{ start: 0, sums: [0, 0, binned.rows], histogram: this.histogram(0) }];
    this.findSplits(growth, l2, leaves[0]);
    const [splits, gains]: number[][] = [[], []];
    while (leaves.length < settings.leaves) {
      const index = leaves.reduce(
        (leader, { best }, other) => ((best?.gain ?? 0) > (leaves[leader].best?.gain ?? 0) ? other : leader),
        0,
      );
      const { start, sums, histogram, best } = leaves[index];
      if (!best) break;
      splits.push(index, best.feature, best.threshold, best.missingLeft);
      gains.push((best.gain * secondScale) / firstScale ** 2);
      const left: Leaf = { start, sums: best.left, histogram };
      const right: Leaf = {
        start: start + left.sums[2],
        sums: sums.map((sum, part) => sum - left.sums[part]) as Sums,
        histogram,
      };
      leaves[index] = left;
      if (leaves.push(right) === settings.leaves) break;
      workspace.run(
        'partitionRows',
        { count: 1, grain: 1 },
        growth,
        start,
        sums[2],
        best.feature,
        best.threshold,
        best.missingLeft,
      );
      // Only the smaller side is counted. The larger keeps the parent's histogram, less that.
      const [smaller, larger] = left.sums[2] <= right.sums[2] ? [left, right] : [right, left];
      smaller.histogram = this.histogram(leaves.length - 1);
      this.findSplits(growth, l2, smaller, larger);
    }
    workspace.free(growth);
    const valueOf = ([first, second]: Sums): number =>
      (-settings.learningRate * (first / firstScale)) / ((second + l2) / secondScale) || 0;
    return {
      splits,
      gains,
      values: leaves.map(({ sums }) => (splits.length > 0 ? valueOf(sums) : 0)),
      counts: leaves.map(({ sums }) => sums[2]),
    };
  }

  /** Turns the gradients into whole numbers, and gives the factors for g and h. */
  private quantise(): number[] {
    const { workspace, gradients, sums } = this;
    const { rows } = this.binned;
    workspace.run(
      'sumGradients',
      { count: sums.length / 2, grain: 2 },
      gradients,
      ROWS_PER_GRAIN,
      rows,
      sums,
    );
    const scales = [0, 1].map((part) => {
      const total = sums.reduce((sum, value, index) => (index % 2 === part ? sum + value : sum), 0);
      return Math.fround(FULL_SCALE / Math.max(1e-12, total));
    });
    workspace.run(
      'startTree',
      { count: Math.ceil(rows / 2), grain: ROWS_PER_GRAIN },
      gradients,
      scales[0],
      scales[1],
      this.rows,
    );
    return scales;
  }

  private histogram(index: number): Int32Array {
    return (this.histograms[index] ??= this.workspace.uninitialised(
      Int32Array,
      4 * BINS * this.features.length,
    ));
  }

  private findSplits(growth: Struct<'Growth'>, l2: number, leaf: Leaf, sibling?: Leaf): void {
    const { splits } = this;
    const work = { count: this.features.length / 4, grain: 1 };
    this.workspace.run(
      'findSplits',
      work,
      growth,
      leaf.start,
      leaf.sums[2],
      leaf.histogram,
      splits[0],
      sibling?.histogram ?? 0,
      splits[1],
    );
    for (const [side, target] of (sibling ? [leaf, sibling] : [leaf]).entries()) {
      const words = splits[side];
      const floats = new Float32Array(words.buffer, words.byteOffset, words.length);
      const sumsAt = (word: number): Sums => [words[word], words[word + 1], words[word + 2]];
      let best = 0;
      for (let word = 0; word < SPLIT.words * this.featureCount; word += SPLIT.words)
        if (floats[word + SPLIT.gain] > floats[best + SPLIT.gain]) best = word;
      const [first, second] = (target.sums = sumsAt(SPLIT.whole));
      const gain = floats[best + SPLIT.gain] - first ** 2 / (second + l2);
      // Anything smaller is rounding.
      if (!(gain > 1e-6 * Math.abs(floats[best + SPLIT.gain]))) continue;
      const [threshold, missingLeft] = [words[best + SPLIT.threshold], words[best + SPLIT.missingLeft]];
      target.best = {
        gain,
        feature: this.features[best / SPLIT.words],
        threshold,
        missingLeft,
        left: sumsAt(best + SPLIT.left),
      };
    }
  }
}
