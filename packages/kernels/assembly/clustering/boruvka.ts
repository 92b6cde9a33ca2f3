// One round of Borůvka's algorithm under mutual reachability, max(coreᵢ, coreⱼ, distance), all squared:
// every component finds its lightest edge to another.

import { element, f32At, i32At, scratch, setAt } from '../base/memory';
import { boundOf } from '../neighbours/balanced-tree';
import { entryAt, indexOf } from '../neighbours/nearest-list';
import { distancesToFour, distanceToBox, KdTree, lanesBefore, rowAt } from './kd-tree';

@unmanaged
export class SpanningForest {
  tree: KdTree;
  neighbours: i32;
  lists: usize;
  cores: usize;
  components: usize;
  /** For each node: its least core distance, and its points' component, or -1 if they differ. */
  nodeCores: usize;
  nodeComponents: usize;
  /** For each point, the far end of its lightest outgoing edge, or -1 if that is not known. */
  partners: usize;
  /** That edge's weight; while it is not known, a lower bound on it. */
  weights: usize;
  /** For each component, the lightest weight found so far. Threads share it, to prune each other's searches. */
  bounds: usize;
}

// The search in hand.
let best: f32, partner: i32, row: usize, core: f32, component: i32, spill: usize;

/** Labels every node, children first. Runs on one thread. */
export function labelKdNodes(from: i32, to: i32, forest: SpanningForest): void {
  const tree = forest.tree;
  for (let node = to - 1; node >= max(from, 1); node--) {
    const isLeaf = node >= tree.firstLeaf;
    const start = isLeaf ? boundOf(node, 0, tree.count) : 2 * node;
    const end = isLeaf ? boundOf(node, 1, tree.count) : 2 * node + 2;
    const components = isLeaf ? forest.components : forest.nodeComponents;
    const cores = isLeaf ? forest.cores : forest.nodeCores;
    let shared = i32At(components, start);
    let least = f32At(cores, start);
    for (let at = start + 1; at < end; at++) {
      if (i32At(components, at) != shared) shared = -1;
      if (f32At(cores, at) < least) least = f32At(cores, at);
    }
    setAt<i32>(forest.nodeComponents, node, shared);
    setAt<f32>(forest.nodeCores, node, least);
  }
}

/** Floats that are not negative are ordered like their bits. */
// @inline
function lowerBound(forest: SpanningForest, owner: i32, weight: f32): void {
  const address = element(forest.bounds, owner);
  const bits = reinterpret<i32>(weight);
  for (let seen = load<i32>(address); bits < seen; seen = load<i32>(address))
    atomic.cmpxchg<i32>(address, seen, bits);
}

/** Keeps last round's edges that still lead out, and takes a neighbour that is as near as any edge can be. */
export function reuseEdges(from: i32, to: i32, forest: SpanningForest): void {
  for (let point = from; point < to; point++) {
    const own = i32At(forest.components, point);
    const ownCore = f32At(forest.cores, point);
    let other = i32At(forest.partners, point);
    if (other >= 0 && i32At(forest.components, other) == own) other = -1;
    for (
      let rank = 0;
      other < 0 && rank < forest.neighbours && f32At(forest.weights, point) == ownCore;
      rank++
    ) {
      const neighbour = indexOf(entryAt(forest.lists + <usize>point * forest.neighbours * 8, rank));
      if (i32At(forest.components, neighbour) != own && f32At(forest.cores, neighbour) <= ownCore)
        other = neighbour;
    }
    setAt<i32>(forest.partners, point, other);
    if (other >= 0) lowerBound(forest, own, f32At(forest.weights, point));
  }
}

// @inline
function reachToNode(forest: SpanningForest, node: i32): f32 {
  if (i32At(forest.nodeComponents, node) == component) return Infinity;
  const distance = distanceToBox(forest.tree, node, row);
  const nodeCore = f32At(forest.nodeCores, node);
  return select(distance, nodeCore, distance > nodeCore);
}

function searchNode(forest: SpanningForest, node: i32): void {
  const tree = forest.tree;
  if (node < tree.firstLeaf) {
    const toFirst = reachToNode(forest, 2 * node);
    const toSecond = reachToNode(forest, 2 * node + 1);
    const secondIsNearer = toSecond < toFirst;
    const near = 2 * node + <i32>secondIsNearer;
    if (select(toSecond, toFirst, secondIsNearer) < best && core < best) searchNode(forest, near);
    if (select(toFirst, toSecond, secondIsNearer) < best && core < best) searchNode(forest, near ^ 1);
    return;
  }
  const end = boundOf(node, 1, tree.count);
  for (let place = boundOf(node, 0, tree.count); place < end; place += 4) {
    const cores = f32x4.pmax(v128.load(element(forest.cores, place)), f32x4.splat(core));
    const reach = f32x4.pmax(distancesToFour(tree, place, row), cores);
    const outside = i32x4.ne(v128.load(element(forest.components, place)), i32x4.splat(component));
    v128.store(spill, reach);
    for (
      let lighter = lanesBefore(v128.and(outside, f32x4.lt(reach, f32x4.splat(best))), place, end);
      lighter;
      lighter &= lighter - 1
    ) {
      if (f32At(spill, ctz(lighter)) >= best) continue;
      best = f32At(spill, ctz(lighter));
      partner = place + ctz(lighter);
    }
  }
}

/**
 * Searches from each point that could still match its component's bound. Edges that tie with the bound are
 * found too, so each component's lightest edges are the same however the threads interleave.
 */
export function findEdges(from: i32, to: i32, forest: SpanningForest): void {
  spill = scratch(16);
  for (let point = from; point < to; point++) {
    component = i32At(forest.components, point);
    const bound = f32At(forest.bounds, component);
    if (i32At(forest.partners, point) >= 0 || f32At(forest.weights, point) > bound) continue;
    // The next float above the bound.
    best = bound < Infinity ? reinterpret<f32>(reinterpret<i32>(bound) + 1) : bound;
    partner = -1;
    row = rowAt(forest.tree, point);
    core = f32At(forest.cores, point);
    searchNode(forest, 1);
    setAt<i32>(forest.partners, point, partner);
    setAt<f32>(forest.weights, point, best);
    if (partner >= 0) lowerBound(forest, component, best);
  }
}
