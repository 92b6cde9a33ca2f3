// Small matrix products over rows that lie anywhere in memory, given as lists of addresses.
// Rows are padded with zeros to a multiple of 16 floats.

import { addressAt, element } from './memory';
import { madd, sumEach } from './simd';
import { tile, TILE_BYTES, TILE_ROWS } from './tile';

/** Working memory that `dotRows` needs. */
export const DOT_SPILL_BYTES: usize = 256;

// @inline
function storePair(at: usize, low: v128, high: v128): void {
  v128.store(at, low);
  v128.store(at, high, 16);
}

// @inline
function sumSpilled(at: usize): v128 {
  return sumEach(
    f32x4.add(v128.load(at), v128.load(at, 16)),
    f32x4.add(v128.load(at, 32), v128.load(at, 48)),
    f32x4.add(v128.load(at, 64), v128.load(at, 80)),
    f32x4.add(v128.load(at, 96), v128.load(at, 112)),
  );
}

/** One or two rows against four. A product does not depend on its place in the tile. */
// @inline
function dotTile(
  twoRows: bool,
  left: usize,
  right: usize,
  bytes: usize,
  out: usize,
  outRowBytes: usize,
  spill: usize,
): void {
  const x = load<usize>(left);
  const y = twoRows ? load<usize>(left, 4) : x;
  const r0 = load<usize>(right),
    r1 = load<usize>(right, 4),
    r2 = load<usize>(right, 8),
    r3 = load<usize>(right, 12);
  const zero = f32x4.splat(0);
  let x0 = zero,
    x1 = zero,
    x2 = zero,
    x3 = zero,
    y0 = zero,
    y1 = zero,
    y2 = zero,
    y3 = zero;
  // The upper halves of the 256-bit sums.
  let xx0 = zero,
    xx1 = zero,
    xx2 = zero,
    xx3 = zero,
    yy0 = zero,
    yy1 = zero,
    yy2 = zero,
    yy3 = zero;
  let at: usize = 0;
  do {
    const xAt = x + at,
      yAt = y + at,
      at0 = r0 + at,
      at1 = r1 + at,
      at2 = r2 + at,
      at3 = r3 + at;
    const xLow = v128.load(xAt),
      low0 = v128.load(at0),
      low1 = v128.load(at1),
      low2 = v128.load(at2),
      low3 = v128.load(at3);
    x0 = madd(xLow, low0, x0);
    x1 = madd(xLow, low1, x1);
    x2 = madd(xLow, low2, x2);
    x3 = madd(xLow, low3, x3);
    if (twoRows) {
      const yLow = v128.load(yAt);
      y0 = madd(yLow, low0, y0);
      y1 = madd(yLow, low1, y1);
      y2 = madd(yLow, low2, y2);
      y3 = madd(yLow, low3, y3);
    }
    if (WIDE_VECTORS) {
      const xHigh = v128.load(xAt, 16),
        high0 = v128.load(at0, 16),
        high1 = v128.load(at1, 16),
        high2 = v128.load(at2, 16),
        high3 = v128.load(at3, 16);
      xx0 = madd(xHigh, high0, xx0);
      xx1 = madd(xHigh, high1, xx1);
      xx2 = madd(xHigh, high2, xx2);
      xx3 = madd(xHigh, high3, xx3);
      if (twoRows) {
        const yHigh = v128.load(yAt, 16);
        yy0 = madd(yHigh, high0, yy0);
        yy1 = madd(yHigh, high1, yy1);
        yy2 = madd(yHigh, high2, yy2);
        yy3 = madd(yHigh, high3, yy3);
      }
    }
    at += WIDE_VECTORS ? 32 : 16;
  } while (at < bytes);

  if (!WIDE_VECTORS) {
    v128.store(out, sumEach(x0, x1, x2, x3));
    if (twoRows) v128.store(out + outRowBytes, sumEach(y0, y1, y2, y3));
    return;
  }
  // The revectorizer finds its pairs by working back from adjacent stores.
  storePair(spill, x0, xx0);
  storePair(spill + 32, x1, xx1);
  storePair(spill + 64, x2, xx2);
  storePair(spill + 96, x3, xx3);
  if (twoRows) {
    storePair(spill + 128, y0, yy0);
    storePair(spill + 160, y1, yy1);
    storePair(spill + 192, y2, yy2);
    storePair(spill + 224, y3, yy3);
  }
  v128.store(out, sumSpilled(spill));
  if (twoRows) v128.store(out + outRowBytes, sumSpilled(spill + 128));
}

/** out[i][j] = left[i] · right[j]. The right list must hold valid addresses up to a multiple of 4. */
export function dotRows(
  left: usize,
  leftCount: i32,
  right: usize,
  rightCount: i32,
  bytes: usize,
  out: usize,
  outRowBytes: usize,
  spill: usize,
): void {
  for (let column = 0; column < rightCount; column += 4) {
    const four = element(right, column);
    let row = 0;
    for (; row + 2 <= leftCount; row += 2) {
      dotTile(
        true,
        element(left, row),
        four,
        bytes,
        element(out + row * outRowBytes, column),
        outRowBytes,
        spill,
      );
    }
    if (row < leftCount) {
      dotTile(
        false,
        element(left, row),
        four,
        bytes,
        element(out + row * outRowBytes, column),
        outRowBytes,
        spill,
      );
    }
  }
}

// @inline
function addTiles(
  rows: i32,
  targets: usize,
  weights: usize,
  perTarget: usize,
  perSource: usize,
  sources: usize,
  sourceCount: i32,
  bytes: usize,
): void {
  for (let column: usize = 0; column < bytes; column += TILE_BYTES) {
    tile(rows, true, targets, column, weights, perTarget, perSource, sources, sourceCount);
  }
}

/** targets[i] += Σⱼ weight(i, j) · sources[j], with weight(i, j) at weights + i·perTarget + j·perSource. */
export function addWeightedRows(
  targets: usize,
  targetCount: i32,
  weights: usize,
  perTarget: usize,
  perSource: usize,
  sources: usize,
  sourceCount: i32,
  bytes: usize,
): void {
  for (let row = 0; row < targetCount; row += TILE_ROWS) {
    const rows = min(TILE_ROWS, targetCount - row);
    const list = element(targets, row);
    const first = weights + row * perTarget;
    if (rows == 1) addTiles(1, list, first, perTarget, perSource, sources, sourceCount, bytes);
    else if (!WIDE_VECTORS || rows == 2)
      addTiles(2, list, first, perTarget, perSource, sources, sourceCount, bytes);
    else if (rows == 3) addTiles(3, list, first, perTarget, perSource, sources, sourceCount, bytes);
    else addTiles(4, list, first, perTarget, perSource, sources, sourceCount, bytes);
  }
}

/** Repeats a list's last address up to a multiple of 4 entries, for `dotRows`. */
// @inline
export function padAddresses(list: usize, count: i32): void {
  for (let entry = count; entry & 3; entry++) store<usize>(element(list, entry), addressAt(list, count - 1));
}
