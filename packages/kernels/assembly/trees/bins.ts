// A binned matrix has one byte for each value, by column. A column is `stride` bytes, a multiple of BLOCK_ROWS.
import { element } from '../base/memory';

export const BLOCK_ROWS = 64;
export const BINS = 256;
export const MISSING_BIN = 255;

/** One step of a binary search, without a branch. */
// @inline
function advance(position: usize, value: f32, bytes: usize): usize {
  return position + (bytes & (0 - <usize>(load<f32>(position + bytes - 4) < value)));
}

// @inline
function binAt(position: usize, edges: usize, value: f32): u8 {
  return select<u8>(<u8>MISSING_BIN, <u8>((position - edges) >> 2), isNaN<f32>(value));
}

/**
 * For blocks of rows: a value's bin is the number of its feature's edges that lie below it. Each feature has BINS rising
 * edges, padded with infinity. `values` are by row, and padded to whole blocks.
 */
export function binRows(
  from: i32,
  to: i32,
  values: usize,
  features: i32,
  allEdges: usize,
  bins: usize,
  stride: i32,
): void {
  const rowBytes = (<usize>features) << 2;
  for (let first = from * BLOCK_ROWS; first < to * BLOCK_ROWS; first += BLOCK_ROWS) {
    for (let feature = 0; feature < features; feature++) {
      const edges = element(allEdges, feature * BINS);
      // The search leaves out the padding.
      let widest: usize = 2;
      while (load<f32>(edges + 2 * widest - 4) < Infinity) widest <<= 1;
      let source = element(values + <usize>first * rowBytes, feature);
      const target = bins + <usize>feature * <usize>stride + <usize>first;
      // Four searches at once hide the time that each waits for a load.
      for (let place = target; place < target + BLOCK_ROWS; place += 4, source += 4 * rowBytes) {
        const a = load<f32>(source);
        const b = load<f32>(source + rowBytes);
        const c = load<f32>(source + 2 * rowBytes);
        const d = load<f32>(source + 3 * rowBytes);
        let atA = edges;
        let atB = edges;
        let atC = edges;
        let atD = edges;
        for (let bytes = widest; bytes >= 4; bytes >>= 1) {
          atA = advance(atA, a, bytes);
          atB = advance(atB, b, bytes);
          atC = advance(atC, c, bytes);
          atD = advance(atD, d, bytes);
        }
        store<u8>(place, binAt(atA, edges, a));
        store<u8>(place, binAt(atB, edges, b), 1);
        store<u8>(place, binAt(atC, edges, c), 2);
        store<u8>(place, binAt(atD, edges, d), 3);
      }
    }
  }
}
