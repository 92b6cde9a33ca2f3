// Growing one tree. Gradients are whole numbers here, so that sums are exact in any order, and so is a parent's histogram less
// one child's. A histogram has four integers for each feature and bin: the sums of g and h, the number of rows, and a spare.
import { element, setAt } from '../base/memory';
import { BINS, MISSING_BIN } from './bins';

const HISTOGRAM_BYTES: usize = 16 * BINS;
/** A feature's best split is twelve words: its gain as a float, its last left bin, 1 if missing values go left, a spare, and the left and whole sums. */
const SPLIT_BYTES: usize = 48;

@unmanaged
export class Growth {
  bins: usize;
  stride: i32;
  /** This tree's features, padded to fours. */
  features: usize;
  /** Each row's g and h. */
  gradients: usize;
  /** The rows, grouped by leaf and rising within each. */
  rows: usize;
  spareRows: usize;
  /** The g and h of the leaf whose histogram is built next, in the order of its rows. */
  gathered: usize;
  minRows: f32;
  /** These two are in the units of the whole numbers. */
  minHessian: f32;
  l2: f32;
}

/** For blocks of `size` rows, which is even: writes the sums of |g| and of h. */
export function sumGradients(from: i32, to: i32, gradients: usize, size: i32, rows: i32, sums: usize): void {
  for (let block = from; block < to; block++) {
    let sum = f32x4.splat(0);
    for (let row = block * size; row < min(rows, (block + 1) * size); row += 2)
      sum = f32x4.add(sum, f32x4.abs(v128.load(element(gradients, 2 * row))));
    v128.store64_lane(element(sums, 2 * block), f32x4.add(sum, v128.shuffle<f32>(sum, sum, 2, 3, 0, 1)), 0);
  }
}

/** For pairs of rows: turns the gradients into whole numbers in place, and puts every row in the root. */
export function startTree(
  from: i32,
  to: i32,
  gradients: usize,
  firstScale: f32,
  secondScale: f32,
  rows: usize,
): void {
  const scales = f32x4(firstScale, secondScale, firstScale, secondScale);
  for (let row = 2 * from; row < 2 * to; row += 2) {
    const pair = element(gradients, 2 * row);
    v128.store(pair, i32x4.trunc_sat_f32x4_s(f32x4.nearest(f32x4.mul(v128.load(pair), scales))));
    setAt<i32>(rows, row, row);
    setAt<i32>(rows, row + 1, row + 1);
  }
}

/** Splits `count` rows from `first` into those that stay and those that move, each in order, and gathers the smaller side's gradients. */
export function partitionRows(
  from: i32,
  to: i32,
  growth: Growth,
  first: i32,
  count: i32,
  feature: i32,
  threshold: i32,
  missingLeft: i32,
): void {
  const column = growth.bins + <usize>feature * <usize>growth.stride;
  const rows = growth.rows;
  const spare = growth.spareRows;
  const start = element(rows, first);
  const end = element(start, count);
  let left = start;
  let right = spare;
  for (let place = left; place < end; place += 4) {
    const row = load<usize>(place);
    const step =
      (<usize>(((<i32>load<u8>(column + row) + missingLeft) & 255) > threshold + missingLeft)) << 2;
    store<usize>(left, row);
    store<usize>(right, row);
    right += step;
    left += 4 - step;
  }
  memory.copy(left, spare, right - spare);
  const isLeftSmaller = left - start <= end - left;
  const gradients = growth.gradients;
  const last = isLeftSmaller ? left : end;
  let target = growth.gathered;
  for (let place = isLeftSmaller ? start : left; place < last; place += 4, target += 8)
    store<u64>(target, load<u64>(gradients + (load<usize>(place) << 3)));
}

// @inline
function addToBin(histogram: usize, bin: usize, sums: v128): void {
  const cell = histogram + (bin << 4);
  v128.store(cell, i32x4.add(v128.load(cell), sums));
}

function buildFour(
  growth: Growth,
  features: usize,
  rows: usize,
  count: i32,
  gradients: usize,
  histogram: usize,
): void {
  const stride = <usize>growth.stride;
  const a = growth.bins + load<usize>(features) * stride;
  const b = growth.bins + load<usize>(features, 4) * stride;
  const c = growth.bins + load<usize>(features, 8) * stride;
  const d = growth.bins + load<usize>(features, 12) * stride;
  const oneRow = i32x4(0, 0, 1, 0);
  for (let cell = histogram; cell < histogram + 4 * HISTOGRAM_BYTES; cell += 16)
    v128.store(cell, i32x4.splat(0));
  for (const end = element(rows, count); rows < end; rows += 4, gradients += 8) {
    const row = load<usize>(rows);
    const sums = v128.or(v128.load64_zero(gradients), oneRow);
    addToBin(histogram, load<u8>(a + row), sums);
    addToBin(histogram + HISTOGRAM_BYTES, load<u8>(b + row), sums);
    addToBin(histogram + 2 * HISTOGRAM_BYTES, load<u8>(c + row), sums);
    addToBin(histogram + 3 * HISTOGRAM_BYTES, load<u8>(d + row), sums);
  }
}

/** The split with the highest Gₗ²/(Hₗ + λ) + Gᵣ²/(Hᵣ + λ). The four lanes are both sides, with missing values right and then left. */
function findSplit(growth: Growth, histogram: usize, whole: v128, split: usize): void {
  const missing = v128.load(histogram + 16 * MISSING_BIN);
  const l2 = f32x4.splat(growth.l2);
  const minRows = f32x4.splat(growth.minRows);
  const minHessian = f32x4.splat(growth.minHessian);
  let left = i32x4.splat(0);
  let best: f32 = -1;
  for (let bin = 0; bin < MISSING_BIN; bin++) {
    const cell = v128.load(histogram + ((<usize>bin) << 4));
    if (!v128.any_true(cell)) continue;
    left = i32x4.add(left, cell);
    const withMissing = i32x4.add(left, missing);
    const right = i32x4.sub(whole, left);
    const withoutMissing = i32x4.sub(right, missing);
    const first = v128.shuffle<i32>(left, right, 0, 4, 1, 5);
    const second = v128.shuffle<i32>(withMissing, withoutMissing, 0, 4, 1, 5);
    const g = f32x4.convert_i32x4_s(v128.shuffle<i32>(first, second, 0, 1, 4, 5));
    const h = f32x4.convert_i32x4_s(v128.shuffle<i32>(first, second, 2, 3, 6, 7));
    const counts = v128.shuffle<i32>(
      v128.shuffle<i32>(left, right, 2, 6, 3, 7),
      v128.shuffle<i32>(withMissing, withoutMissing, 2, 6, 3, 7),
      0,
      1,
      4,
      5,
    );
    const isAllowed = v128.and(f32x4.ge(f32x4.convert_i32x4_s(counts), minRows), f32x4.ge(h, minHessian));
    const sides = v128.bitselect(
      f32x4.div(f32x4.mul(g, g), f32x4.add(h, l2)),
      f32x4.splat(-(<f32>Infinity)),
      isAllowed,
    );
    const gains = f32x4.add(sides, v128.shuffle<f32>(sides, sides, 1, 0, 3, 2));
    if (!v128.any_true(f32x4.gt(gains, f32x4.splat(best)))) continue;
    // Where training has no missing value here, one goes to the larger side.
    const missingLeft = v128.any_true(missing)
      ? f32x4.extract_lane(gains, 2) > f32x4.extract_lane(gains, 0)
      : i32x4.extract_lane(left, 2) > i32x4.extract_lane(right, 2);
    best = missingLeft ? f32x4.extract_lane(gains, 2) : f32x4.extract_lane(gains, 0);
    setAt<i32>(split, 1, bin);
    setAt<i32>(split, 2, <i32>missingLeft);
    v128.store(split, missingLeft ? withMissing : left, 16);
  }
  store<f32>(split, best);
  v128.store(split, whole, 32);
}

/**
 * For fours of this tree's features: builds `histogram` for `count` rows from `first`, and finds each feature's best split.
 * With a `parent` histogram, that becomes the sibling's, whose splits go to `siblingSplits`.
 */
export function findSplits(
  from: i32,
  to: i32,
  growth: Growth,
  first: i32,
  count: i32,
  histogram: usize,
  splits: usize,
  parent: usize,
  siblingSplits: usize,
): void {
  for (let group = from; group < to; group++) {
    const start = 4 * <usize>group * HISTOGRAM_BYTES;
    buildFour(
      growth,
      element(growth.features, 4 * group),
      element(growth.rows, first),
      count,
      parent ? growth.gathered : growth.gradients,
      histogram + start,
    );
    let whole = i32x4.splat(0);
    let siblingWhole = whole;
    for (let offset = start; offset < start + HISTOGRAM_BYTES; offset += 16)
      whole = i32x4.add(whole, v128.load(histogram + offset));
    if (parent) {
      for (let offset = start; offset < start + 4 * HISTOGRAM_BYTES; offset += 16)
        v128.store(parent + offset, i32x4.sub(v128.load(parent + offset), v128.load(histogram + offset)));
      for (let offset = start; offset < start + HISTOGRAM_BYTES; offset += 16)
        siblingWhole = i32x4.add(siblingWhole, v128.load(parent + offset));
    }
    for (let place = 4 * <usize>group; place < 4 * <usize>group + 4; place++) {
      findSplit(growth, histogram + place * HISTOGRAM_BYTES, whole, splits + place * SPLIT_BYTES);
      if (parent)
        findSplit(
          growth,
          parent + place * HISTOGRAM_BYTES,
          siblingWhole,
          siblingSplits + place * SPLIT_BYTES,
        );
    }
  }
}
