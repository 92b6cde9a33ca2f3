// A tree is its splits in the order they were made. Split k moves some rows of one leaf to the new leaf k + 1. It is four
// integers: that leaf, the feature, the last bin that stays, and 1 if missing values stay too.
import { element, f32At, i32At, scratch } from '../base/memory';
import { BLOCK_ROWS } from './bins';

/** The leaves of 16 rows after one split. */
// @inline
function applySplit(leaves: v128, bins: v128, leaf: v128, shift: v128, threshold: v128, next: v128): v128 {
  const moves = v128.and(i8x16.eq(leaves, leaf), i8x16.gt_s(i8x16.add(bins, shift), threshold));
  return i8x16.max_u(leaves, v128.and(moves, next));
}

/**
 * For blocks of rows: adds the trees [firstTree, endTree) to `scores`. No row follows a path. All take every split, 16 to an
 * instruction, which has no branch to mispredict. Tree t has the splits from offsets[t], and the values from offsets[t] + t.
 */
export function addTrees(
  from: i32,
  to: i32,
  bins: usize,
  stride: i32,
  splits: usize,
  offsets: usize,
  values: usize,
  firstTree: i32,
  endTree: i32,
  scores: usize,
): void {
  const leaves = scratch(BLOCK_ROWS);
  for (let first = from * BLOCK_ROWS; first < to * BLOCK_ROWS; first += BLOCK_ROWS) {
    for (let tree = firstTree; tree < endTree; tree++) {
      let a = i8x16.splat(0);
      let b = a;
      let c = a;
      let d = a;
      let next = a;
      const end = element(splits, 4 * i32At(offsets, tree + 1));
      for (let split = element(splits, 4 * i32At(offsets, tree)); split < end; split += 16) {
        const column = bins + <usize>i32At(split, 1) * <usize>stride + <usize>first;
        const leaf = v128.load8_splat(split);
        // Adding 128 makes the comparison unsigned. Adding 1 more wraps the missing bin round to the lowest.
        const shift = i8x16.add(v128.load8_splat(split, 12), i8x16.splat(-128));
        const threshold = i8x16.add(v128.load8_splat(split, 8), shift);
        next = i8x16.add(next, i8x16.splat(1));
        a = applySplit(a, v128.load(column), leaf, shift, threshold, next);
        b = applySplit(b, v128.load(column, 16), leaf, shift, threshold, next);
        c = applySplit(c, v128.load(column, 32), leaf, shift, threshold, next);
        d = applySplit(d, v128.load(column, 48), leaf, shift, threshold, next);
      }
      v128.store(leaves, a);
      v128.store(leaves, b, 16);
      v128.store(leaves, c, 32);
      v128.store(leaves, d, 48);
      const leafValues = element(values, i32At(offsets, tree) + tree);
      for (let row = 0; row < BLOCK_ROWS; row += 4) {
        const place = leaves + <usize>row;
        const added = f32x4(
          f32At(leafValues, load<u8>(place)),
          f32At(leafValues, load<u8>(place, 1)),
          f32At(leafValues, load<u8>(place, 2)),
          f32At(leafValues, load<u8>(place, 3)),
        );
        const score = element(scores, first + row);
        v128.store(score, f32x4.add(v128.load(score), added));
      }
    }
  }
}
