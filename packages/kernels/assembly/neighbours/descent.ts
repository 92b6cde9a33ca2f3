// NN-descent (Dong et al., 2011): a neighbour's neighbour is likely to be a neighbour.

import { element, i32At, scratch, setAt } from '../base/memory';
import { randomBelow, seedRandom } from '../base/random';
import { join, listOf, NeighbourGraph, reserveJoin } from './join';
import { entryAt, indexOf } from './nearest-list';

/** For each point, samples of its new and its old neighbours, in either direction. */
@unmanaged
export class Candidates {
  capacity: i32;
  /** [count, 2, 1 + capacity]: how many were offered, then the sample. New ones come first. */
  samples: usize;
}

// @inline
function sampleOf(candidates: Candidates, point: i32, isNew: bool): usize {
  return element(candidates.samples, (2 * point + (isNew ? 0 : 1)) * (1 + candidates.capacity));
}

// @inline
function holds(list: usize, length: i32, point: i32): bool {
  for (let at = 0; at < length; at++) if (i32At(list, at) == point) return true;
  return false;
}

/** Reservoir sampling. */
// @inline
function propose(sample: usize, capacity: i32, point: i32): void {
  const offered = load<i32>(sample);
  if (holds(sample + 4, min(offered, capacity), point)) return;
  store<i32>(sample, offered + 1);
  const place = offered < capacity ? offered : randomBelow(offered + 1);
  if (place < capacity) setAt<i32>(sample + 4, place, point);
}

/** Writes to any point's samples, so it must run on one thread. */
export function sampleCandidates(
  from: i32,
  to: i32,
  graph: NeighbourGraph,
  candidates: Candidates,
  seed: u32,
): void {
  for (let point = from; point < to; point++) {
    seedRandom(seed, point);
    for (let rank = 0; rank < graph.neighbours; rank++) {
      const entry = entryAt(listOf(graph, point), rank);
      const other = indexOf(entry);
      if (other < 0) break;
      propose(sampleOf(candidates, point, <bool>(entry & 1)), candidates.capacity, other);
      propose(sampleOf(candidates, other, <bool>(entry & 1)), candidates.capacity, point);
    }
  }
}

/** Marks the sampled neighbours as old, and adds their number to `total`. */
export function ageNeighbours(
  from: i32,
  to: i32,
  graph: NeighbourGraph,
  candidates: Candidates,
  total: usize,
): void {
  let aged = 0;
  for (let point = from; point < to; point++) {
    const sample = sampleOf(candidates, point, true);
    const list = listOf(graph, point);
    for (let rank = 0; rank < graph.neighbours; rank++) {
      const entry = entryAt(list, rank);
      if (entry & 1 && holds(sample + 4, min(load<i32>(sample), candidates.capacity), indexOf(entry))) {
        setAt<u64>(list, rank, entry ^ 1);
        aged++;
      }
    }
  }
  atomic.add<i32>(total, aged);
}

/** Joins each point's new candidates with all its candidates, and empties the samples. */
export function joinCandidates(
  from: i32,
  to: i32,
  graph: NeighbourGraph,
  candidates: Candidates,
  order: usize,
): void {
  reserveJoin();
  const members = scratch(2 * candidates.capacity * 4);
  for (let at = from; at < to; at++) {
    const fresh = sampleOf(candidates, i32At(order, at), true);
    const old = sampleOf(candidates, i32At(order, at), false);
    const freshCount = min(load<i32>(fresh), candidates.capacity);
    let count = 0;
    for (; count < freshCount; count++) setAt<i32>(members, count, i32At(fresh + 4, count));
    for (let place = 0; place < min(load<i32>(old), candidates.capacity); place++) {
      if (!holds(members, freshCount, i32At(old + 4, place)))
        setAt<i32>(members, count++, i32At(old + 4, place));
    }
    join(graph, members, 0, freshCount, count);
    store<i32>(fresh, 0);
    store<i32>(old, 0);
  }
}
