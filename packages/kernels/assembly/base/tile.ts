// The inner loop of every matrix product: a few rows by 16 columns of the result, held in registers.

import { madd } from './simd';

/** V8's revectorizer pairs adjacent 128-bit operations, which leaves registers for twice the rows. */
export const TILE_ROWS: i32 = WIDE_VECTORS ? 4 : 2;
export const TILE_BYTES: usize = 64;

// The revectorizer needs all four loads to come before the four adjacent stores.
// @inline
function addToRow(row: usize, first: v128, second: v128, third: v128, fourth: v128): void {
  const sum0 = f32x4.add(v128.load(row), first);
  const sum1 = f32x4.add(v128.load(row, 16), second);
  const sum2 = f32x4.add(v128.load(row, 32), third);
  const sum3 = f32x4.add(v128.load(row, 48), fourth);
  v128.store(row, sum0);
  v128.store(row, sum1, 16);
  v128.store(row, sum2, 32);
  v128.store(row, sum3, 48);
}

/**
 * C[i][column …] += Σₖ A[i][k] · B[k][column …], for `rows` rows.
 * `targets` lists the addresses of C's rows. B is such a list too if `listed`, else a packed panel.
 * `rows` and `listed` must be constants, so that the branches on them compile away.
 */
// @inline
export function tile(
  rows: i32,
  listed: bool,
  targets: usize,
  column: usize,
  a: usize,
  aRowBytes: usize,
  aStepBytes: usize,
  b: usize,
  depth: i32,
): void {
  const zero = f32x4.splat(0);
  let c00 = zero,
    c01 = zero,
    c02 = zero,
    c03 = zero;
  let c10 = zero,
    c11 = zero,
    c12 = zero,
    c13 = zero;
  let c20 = zero,
    c21 = zero,
    c22 = zero,
    c23 = zero;
  let c30 = zero,
    c31 = zero,
    c32 = zero,
    c33 = zero;
  let aAt = a;
  let bAt = b;
  let stepsLeft = depth;
  do {
    const bRow = listed ? load<usize>(bAt) + column : bAt;
    const b0 = v128.load(bRow),
      b1 = v128.load(bRow, 16),
      b2 = v128.load(bRow, 32),
      b3 = v128.load(bRow, 48);
    const a0 = v128.load32_splat(aAt);
    c00 = madd(a0, b0, c00);
    c01 = madd(a0, b1, c01);
    c02 = madd(a0, b2, c02);
    c03 = madd(a0, b3, c03);
    if (rows > 1) {
      const a1 = v128.load32_splat(aAt + aRowBytes);
      c10 = madd(a1, b0, c10);
      c11 = madd(a1, b1, c11);
      c12 = madd(a1, b2, c12);
      c13 = madd(a1, b3, c13);
    }
    if (rows > 2) {
      const a2 = v128.load32_splat(aAt + 2 * aRowBytes);
      c20 = madd(a2, b0, c20);
      c21 = madd(a2, b1, c21);
      c22 = madd(a2, b2, c22);
      c23 = madd(a2, b3, c23);
    }
    if (rows > 3) {
      const a3 = v128.load32_splat(aAt + 3 * aRowBytes);
      c30 = madd(a3, b0, c30);
      c31 = madd(a3, b1, c31);
      c32 = madd(a3, b2, c32);
      c33 = madd(a3, b3, c33);
    }
    aAt += aStepBytes;
    bAt += listed ? 4 : TILE_BYTES;
  } while (--stepsLeft);
  addToRow(load<usize>(targets) + column, c00, c01, c02, c03);
  if (rows > 1) addToRow(load<usize>(targets, 4) + column, c10, c11, c12, c13);
  if (rows > 2) addToRow(load<usize>(targets, 8) + column, c20, c21, c22, c23);
  if (rows > 3) addToRow(load<usize>(targets, 12) + column, c30, c31, c32, c33);
}
