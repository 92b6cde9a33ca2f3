// Repeatable parallel SGD. During a round each lane trains on private copies of the rows it changes, and
// reads the others as they were when the round began. Between rounds the changes are merged in lane order.

import { addressAt, element, scratch, setAt } from '../base/memory';
import { addScaled, combine, copy, dot, scale } from '../base/vector';

@unmanaged
export class LaneTable {
  lanes: i32;
  rows: i32;
  rowBytes: usize;
  /** A row's parameters. What follows them is optimiser state, whose changes simply add up. */
  parameterBytes: usize;
  /** [lanes, rows]: where each lane finds each row. The lowest bit marks a private copy. */
  views: usize;
  /** [lanes, capacity] of `Slot`. */
  slots: usize;
  capacity: i32;
  /** For each lane, on a cache line of its own, how many slots it has used this round. */
  used: usize;
}

@unmanaged
class Slot {
  row: i32;
  /** The spare memory that holds the private copy. */
  copy: usize;
  original: usize;
}

// @inline
function slotAt(table: LaneTable, lane: i32, index: i32): Slot {
  return changetype<Slot>(table.slots + <usize>(lane * table.capacity + index) * offsetof<Slot>());
}

// @inline
function viewOf(table: LaneTable, lane: i32, row: i32): usize {
  return element(table.views, lane * table.rows + row);
}

// @inline
export function beginRound(table: LaneTable, lane: i32): void {
  store<i32>(table.used + lane * 64, 0);
}

// @inline
export function readRow(table: LaneTable, lane: i32, row: i32): usize {
  return load<usize>(viewOf(table, lane, row)) & ~1;
}

// @inline
export function writeRow(table: LaneTable, lane: i32, row: i32): usize {
  const view = viewOf(table, lane, row);
  const address = load<usize>(view);
  if (address & 1 || table.lanes == 1) return address & ~1;
  const used = load<i32>(table.used + lane * 64);
  store<i32>(table.used + lane * 64, used + 1);
  const slot = slotAt(table, lane, used);
  slot.row = row;
  slot.original = address;
  const privateCopy = slot.copy;
  copy(privateCopy, address, table.rowBytes);
  store<usize>(view, privateCopy | 1);
  return privateCopy;
}

/**
 * Adasum (Maleki et al., 2020): changes at right angles add up, and parallel ones are averaged.
 * A plain sum would overshoot on the frequent rows, which every lane moves the same way.
 */
function mergeChange(table: LaneTable, total: usize, change: usize): void {
  const bytes = table.parameterBytes;
  const overlap = dot(total, change, bytes) / 2;
  if (overlap > 1e-20) {
    const totalShare = max<f32>(0, 1 - overlap / dot(total, total, bytes));
    scale(change, max<f32>(0, 1 - overlap / dot(change, change, bytes)), bytes);
    scale(total, totalShare, bytes);
  }
  addScaled(total, 1, change, table.rowBytes);
}

/** Ends a round. There are `lanes` tasks, and each row belongs to one. Needs two rows of scratch. */
export function mergeLanes(from: i32, to: i32, table: LaneTable): void {
  const lanes = table.lanes;
  const rowBytes = table.rowBytes;
  const total = scratch(rowBytes);
  const change = scratch(rowBytes);
  for (let lane = 0; lane < lanes; lane++) {
    const used = load<i32>(table.used + lane * 64);
    for (let index = 0; index < used; index++) {
      const slot = slotAt(table, lane, index);
      const row = slot.row;
      // Sixteen views share a cache line.
      const owner = (row >> 4) % lanes;
      if (owner < from || owner >= to || !(load<usize>(viewOf(table, lane, row)) & 1)) continue;

      const merged = slot.copy;
      let contested = false;
      for (let other = lane + 1; other < lanes; other++) {
        const view = addressAt(table.views, other * table.rows + row);
        if (!(view & 1)) continue;
        if (!contested) combine(total, merged, -1, slot.original, rowBytes);
        contested = true;
        combine(change, view & ~1, -1, slot.original, rowBytes);
        mergeChange(table, total, change);
      }
      if (contested) combine(merged, slot.original, 1, total, rowBytes);
      // The copy becomes the row, and the old row becomes spare memory.
      for (let other = 0; other < lanes; other++) setAt<usize>(table.views, other * table.rows + row, merged);
      slot.copy = slot.original;
    }
  }
}
