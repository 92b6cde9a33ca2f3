// Nearest neighbours by joins: all distances within a group of points, offered to both ends' lists.

import { element, f32At, i32At, scratch, setAt } from '../base/memory';
import { DOT_SPILL_BYTES, dotRows, padAddresses } from '../base/rows';
import { dot } from '../base/vector';
import { clearList, contains, distanceOf, entryAt, entryOf, insert } from './nearest-list';

@unmanaged
export class PointSet {
  rows: usize;
  rowBytes: usize;
  count: i32;
  squaredLengths: usize;
}

@unmanaged
export class NeighbourGraph {
  points: PointSet;
  neighbours: i32;
  /** [count, neighbours] entries. */
  lists: usize;
  /** Each list's last distance, where a join can test it without the lock. */
  limits: usize;
  locks: usize;
}

const STRIP_ROWS: i32 = 8;
const STRIP_COLUMNS: i32 = 128;

// This thread's working memory.
let leftRows: usize, rightRows: usize, products: usize, spill: usize;

export function reserveJoin(): void {
  leftRows = scratch(STRIP_ROWS * 4);
  rightRows = scratch(STRIP_COLUMNS * 4);
  products = scratch(STRIP_ROWS * STRIP_COLUMNS * 4);
  spill = scratch(DOT_SPILL_BYTES);
}

// @inline
export function pointAt(points: PointSet, index: i32): usize {
  return points.rows + index * points.rowBytes;
}

// @inline
export function listOf(graph: NeighbourGraph, point: i32): usize {
  return graph.lists + ((<usize>(point * graph.neighbours)) << 3);
}

export function startNeighbourLists(from: i32, to: i32, graph: NeighbourGraph): void {
  const points = graph.points;
  for (let point = from; point < to; point++) {
    setAt<f32>(
      points.squaredLengths,
      point,
      dot(pointAt(points, point), pointAt(points, point), points.rowBytes),
    );
    setAt<f32>(graph.limits, point, Infinity);
    clearList(listOf(graph, point), graph.neighbours);
  }
}

/** Squared distances from a few left points to at most 128 right ones, in rows of 128. */
export function distanceStrip(
  left: PointSet,
  leftIndices: usize,
  rows: i32,
  right: PointSet,
  rightIndices: usize,
  columns: i32,
): usize {
  for (let row = 0; row < rows; row++) setAt<usize>(leftRows, row, pointAt(left, i32At(leftIndices, row)));
  for (let column = 0; column < columns; column++)
    setAt<usize>(rightRows, column, pointAt(right, i32At(rightIndices, column)));
  padAddresses(rightRows, columns);
  dotRows(leftRows, rows, rightRows, columns, left.rowBytes, products, STRIP_COLUMNS * 4, spill);
  for (let row = 0; row < rows; row++) {
    const own = f32At(left.squaredLengths, i32At(leftIndices, row));
    const out = element(products, row * STRIP_COLUMNS);
    for (let column = 0; column < columns; column++) {
      const lengths = own + f32At(right.squaredLengths, i32At(rightIndices, column));
      // Rounding can make this slightly negative; its size is then noise either way.
      setAt<f32>(out, column, abs(lengths - 2 * f32At(out, column)));
    }
  }
  return products;
}

function offer(graph: NeighbourGraph, point: i32, other: i32, distance: f32): void {
  const lock = element(graph.locks, point);
  const list = listOf(graph, point);
  while (atomic.xchg<i32>(lock, 1));
  if (!contains(list, graph.neighbours, other)) {
    insert(list, graph.neighbours, entryOf(distance, other));
    setAt<f32>(graph.limits, point, distanceOf(entryAt(list, graph.neighbours - 1)));
  }
  atomic.store<i32>(lock, 0);
}

/** Compares each of members[from … to) with every later member. */
export function join(graph: NeighbourGraph, members: usize, from: i32, to: i32, count: i32): void {
  const limits = graph.limits;
  for (let first = from; first < to; first += STRIP_ROWS) {
    const rows = min(STRIP_ROWS, to - first);
    for (let start = first + 1; start < count; start += STRIP_COLUMNS) {
      const columns = min(STRIP_COLUMNS, count - start);
      const strip = distanceStrip(
        graph.points,
        element(members, first),
        rows,
        graph.points,
        element(members, start),
        columns,
      );
      for (let row = 0; row < rows; row++) {
        const point = i32At(members, first + row);
        for (let column = max(0, first + row + 1 - start); column < columns; column++) {
          const other = i32At(members, start + column);
          const distance = f32At(strip, row * STRIP_COLUMNS + column);
          if (distance <= f32At(limits, point)) offer(graph, point, other, distance);
          if (distance <= f32At(limits, other)) offer(graph, other, point, distance);
        }
      }
    }
  }
}

/** Exact neighbours, for few points. `order` lists them all. */
export function joinAll(from: i32, to: i32, graph: NeighbourGraph, order: usize): void {
  reserveJoin();
  join(graph, order, from, to, graph.points.count);
}
