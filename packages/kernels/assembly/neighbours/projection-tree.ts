// Random projection trees: each node splits its points along the line between two of them.

import { element, i32At, scratch, setAt } from '../base/memory';
import { randomBelow, seedRandom } from '../base/random';
import { combine, dot } from '../base/vector';
import { boundOf, splitAtMedian } from './balanced-tree';
import { join, NeighbourGraph, pointAt, PointSet, reserveJoin } from './join';

@unmanaged
export class ProjectionTree {
  firstLeaf: i32;
  order: usize;
  /** For each inner node: two points, and the median projection. */
  splits: usize;
}

// @inline
function directionOf(points: PointSet, split: usize, direction: usize): void {
  combine(direction, pointAt(points, i32At(split, 0)), -1, pointAt(points, i32At(split, 1)), points.rowBytes);
}

function splitNode(
  points: PointSet,
  tree: ProjectionTree,
  node: i32,
  keys: usize,
  direction: usize,
  seed: u32,
): void {
  const start = boundOf(node, 0, points.count);
  const size = boundOf(node, 1, points.count) - start;
  const split = element(tree.splits, node * 3);
  seedRandom(seed, node);
  const first = randomBelow(size);
  setAt<i32>(split, 0, i32At(tree.order, start + first));
  setAt<i32>(split, 1, i32At(tree.order, start + ((first + 1 + randomBelow(size - 1)) % size)));
  directionOf(points, split, direction);
  for (let at = start; at < start + size; at++) {
    setAt<f32>(keys, at, dot(direction, pointAt(points, i32At(tree.order, at)), points.rowBytes));
  }
  setAt<f32>(split, 2, splitAtMedian(node, points.count, keys, tree.order));
}

/** Splits the nodes `firstNode` + [from, to). `keys` has room for a float a point. */
export function splitProjectionNodes(
  from: i32,
  to: i32,
  points: PointSet,
  tree: ProjectionTree,
  firstNode: i32,
  keys: usize,
  seed: u32,
): void {
  const direction = scratch(points.rowBytes);
  for (let node = firstNode + from; node < firstNode + to; node++)
    splitNode(points, tree, node, keys, direction, seed);
}

function growAndJoin(
  graph: NeighbourGraph,
  tree: ProjectionTree,
  node: i32,
  keys: usize,
  direction: usize,
  seed: u32,
): void {
  if (node < tree.firstLeaf) {
    splitNode(graph.points, tree, node, keys, direction, seed);
    growAndJoin(graph, tree, 2 * node, keys, direction, seed);
    growAndJoin(graph, tree, 2 * node + 1, keys, direction, seed);
    return;
  }
  const start = boundOf(node, 0, graph.points.count);
  const size = boundOf(node, 1, graph.points.count) - start;
  join(graph, element(tree.order, start), 0, size, size);
}

/** Finishes the subtrees at `firstNode` + [from, to) while their points are in the cache, and joins each leaf. */
export function joinSubtrees(
  from: i32,
  to: i32,
  graph: NeighbourGraph,
  tree: ProjectionTree,
  firstNode: i32,
  keys: usize,
  seed: u32,
): void {
  reserveJoin();
  const direction = scratch(graph.points.rowBytes);
  for (let node = firstNode + from; node < firstNode + to; node++)
    growAndJoin(graph, tree, node, keys, direction, seed);
}

export function leafFor(points: PointSet, tree: ProjectionTree, row: usize, direction: usize): i32 {
  let node = 1;
  while (node < tree.firstLeaf) {
    const split = element(tree.splits, node * 3);
    directionOf(points, split, direction);
    node = 2 * node + <i32>(dot(direction, row, points.rowBytes) >= load<f32>(split, 8));
  }
  return node;
}
