import { element, f32At, i32At, scratch, setAt } from '../base/memory';
import { madd, sumLanes } from '../base/simd';
import { copy } from '../base/vector';
import { boundOf, splitAtMedian } from '../neighbours/balanced-tree';
import { clearList, distanceOf, entryAt, entryOf, insert } from '../neighbours/nearest-list';

/** Once built, a point is known by its place in `order`. */
@unmanaged
export class KdTree {
  count: i32;
  dimensions: i32;
  rowBytes: usize;
  firstLeaf: i32;
  /** The points as given, padded to a multiple of 8 floats. */
  rows: usize;
  order: usize;
  /** [dimensions, count] in the tree's order, so that four points are measured at once. */
  columns: usize;
  /** For each node, its lowest and then its highest corner. */
  boxes: usize;
}

// @inline
export function rowAt(tree: KdTree, place: i32): usize {
  return tree.rows + i32At(tree.order, place) * tree.rowBytes;
}

// @inline
function boxOf(tree: KdTree, node: i32): usize {
  return tree.boxes + 2 * node * tree.rowBytes;
}

/** Builds the nodes `firstNode` + [from, to) of one level. `keys` has room for a float a point. */
export function buildKdNodes(from: i32, to: i32, tree: KdTree, firstNode: i32, keys: usize): void {
  const bytes = tree.rowBytes;
  for (let node = firstNode + from; node < firstNode + to; node++) {
    const start = boundOf(node, 0, tree.count);
    const end = boundOf(node, 1, tree.count);
    const low = boxOf(tree, node);
    const high = low + bytes;
    copy(low, rowAt(tree, start), bytes);
    copy(high, low, bytes);
    for (let place = start + 1; place < end; place++) {
      for (let at: usize = 0; at < bytes; at += 16) {
        const values = v128.load(rowAt(tree, place) + at);
        v128.store(low + at, f32x4.pmin(v128.load(low + at), values));
        v128.store(high + at, f32x4.pmax(v128.load(high + at), values));
      }
    }
    if (node >= tree.firstLeaf) {
      for (let axis = 0; axis < tree.dimensions; axis++) {
        for (let place = start; place < end; place++)
          setAt<f32>(tree.columns, axis * tree.count + place, f32At(rowAt(tree, place), axis));
      }
      continue;
    }
    let widest = 0;
    for (let axis = 1; axis < tree.dimensions; axis++) {
      if (f32At(high, axis) - f32At(low, axis) > f32At(high, widest) - f32At(low, widest)) widest = axis;
    }
    for (let place = start; place < end; place++) setAt<f32>(keys, place, f32At(rowAt(tree, place), widest));
    splitAtMedian(node, tree.count, keys, tree.order);
  }
}

/** A lower bound on the squared distance to the node's points, shrunk so that rounding cannot break it. */
// @inline
export function distanceToBox(tree: KdTree, node: i32, row: usize): f32 {
  const bytes = tree.rowBytes;
  const low = boxOf(tree, node);
  let squares = f32x4.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    const values = v128.load(row + at);
    const gap = f32x4.sub(
      values,
      f32x4.pmin(f32x4.pmax(values, v128.load(low + at)), v128.load(low + bytes + at)),
    );
    squares = madd(gap, gap, squares);
  }
  return sumLanes(squares) * 0.99999;
}

/** The squared distances to the four points from `place` on. */
// @inline
export function distancesToFour(tree: KdTree, place: i32, row: usize): v128 {
  const columnBytes = (<usize>tree.count) << 2;
  let column = element(tree.columns, place);
  let squares = f32x4.splat(0);
  for (let at = row, end = element(row, tree.dimensions); at < end; at += 4, column += columnBytes) {
    const gap = f32x4.sub(v128.load(column), v128.load32_splat(at));
    squares = madd(gap, gap, squares);
  }
  return squares;
}

/** The bits of a comparison's lanes that are before `end`. */
// @inline
export function lanesBefore(comparison: v128, place: i32, end: i32): i32 {
  return i32x4.bitmask(comparison) & ((1 << min(4, end - place)) - 1);
}

function searchNode(tree: KdTree, node: i32, row: usize, list: usize, length: i32, spill: usize): void {
  if (node >= tree.firstLeaf) {
    const end = boundOf(node, 1, tree.count);
    for (let place = boundOf(node, 0, tree.count); place < end; place += 4) {
      const distances = distancesToFour(tree, place, row);
      let nearer = lanesBefore(
        f32x4.lt(distances, f32x4.splat(distanceOf(entryAt(list, length - 1)))),
        place,
        end,
      );
      v128.store(spill, distances);
      for (; nearer; nearer &= nearer - 1)
        insert(list, length, entryOf(f32At(spill, ctz(nearer)), place + ctz(nearer)));
    }
    return;
  }
  const toFirst = distanceToBox(tree, 2 * node, row);
  const toSecond = distanceToBox(tree, 2 * node + 1, row);
  const secondIsNearer = toSecond < toFirst;
  const near = 2 * node + <i32>secondIsNearer;
  if (select(toSecond, toFirst, secondIsNearer) < distanceOf(entryAt(list, length - 1)))
    searchNode(tree, near, row, list, length, spill);
  if (select(toFirst, toSecond, secondIsNearer) < distanceOf(entryAt(list, length - 1)))
    searchNode(tree, near ^ 1, row, list, length, spill);
}

/** Exact neighbours of the rows in `queries`, or with 0 for it, of the tree's own points, themselves included. */
export function searchKdTree(
  from: i32,
  to: i32,
  tree: KdTree,
  queries: usize,
  neighbours: i32,
  lists: usize,
): void {
  const spill = scratch(16);
  for (let query = from; query < to; query++) {
    const list = lists + <usize>query * neighbours * 8;
    clearList(list, neighbours);
    searchNode(
      tree,
      1,
      queries ? queries + query * tree.rowBytes : rowAt(tree, query),
      list,
      neighbours,
      spill,
    );
  }
}
