// Neighbours of new points: start from their leaves in the trees, then walk the graph of the fitted points.

import { addressAt, f32At, i32At, scratch, setAt } from '../base/memory';
import { clear } from '../base/vector';
import { boundOf } from './balanced-tree';
import { distanceStrip, listOf, NeighbourGraph, pointAt, PointSet, reserveJoin } from './join';
import { clearList, entryAt, entryOf, indexOf, insert } from './nearest-list';
import { leafFor, ProjectionTree } from './projection-tree';

@unmanaged
export class SearchIndex {
  points: PointSet;
  trees: usize;
  treeCount: i32;
  /** Each point's neighbours in either direction, as CSR. */
  offsets: usize;
  adjacent: usize;
  /** How many of the nearest points met so far are explored. */
  beamWidth: i32;
}

const BATCH: i32 = 64;

// This thread's working memory.
let visited: usize, pending: usize, pendingCount: i32, beam: usize, queryIndex: usize;

function measurePending(index: SearchIndex, queries: PointSet): void {
  if (pendingCount == 0) return;
  const distances = distanceStrip(queries, queryIndex, 1, index.points, pending, pendingCount);
  for (let at = 0; at < pendingCount; at++)
    insert(beam, index.beamWidth, entryOf(f32At(distances, at), i32At(pending, at)));
  pendingCount = 0;
}

function visit(index: SearchIndex, queries: PointSet, list: usize, start: i32, end: i32): void {
  for (let at = start; at < end; at++) {
    const point = i32At(list, at);
    const word = i32At(visited, point >> 5);
    if (word & (1 << point)) continue;
    setAt<i32>(visited, point >> 5, word | (1 << point));
    setAt<i32>(pending, pendingCount++, point);
    if (pendingCount == BATCH) measurePending(index, queries);
  }
  measurePending(index, queries);
}

/** Fills `found`'s lists with indices into the fitted points. A tree of one leaf makes the search exact. */
export function searchNeighbours(from: i32, to: i32, index: SearchIndex, found: NeighbourGraph): void {
  const points = index.points;
  const queries = found.points;
  const visitedBytes = <usize>(points.count >> 3) + 4;
  reserveJoin();
  visited = scratch(visitedBytes);
  pending = scratch(BATCH * 4);
  beam = scratch(index.beamWidth * 8);
  queryIndex = scratch(4);
  const direction = scratch(points.rowBytes);
  for (let query = from; query < to; query++) {
    store<i32>(queryIndex, query);
    clear(visited, visitedBytes);
    clearList(beam, index.beamWidth);
    for (let number = 0; number < index.treeCount; number++) {
      const tree = changetype<ProjectionTree>(addressAt(index.trees, number));
      const leaf = leafFor(points, tree, pointAt(queries, query), direction);
      visit(index, queries, tree.order, boundOf(leaf, 0, points.count), boundOf(leaf, 1, points.count));
    }
    for (let rank = 0; rank < index.beamWidth; rank++) {
      const entry = entryAt(beam, rank);
      if (!(entry & 1)) continue;
      setAt<u64>(beam, rank, entry ^ 1);
      visit(
        index,
        queries,
        index.adjacent,
        i32At(index.offsets, indexOf(entry)),
        i32At(index.offsets, indexOf(entry) + 1),
      );
      rank = -1;
    }
    for (let rank = 0; rank < found.neighbours; rank++)
      setAt<u64>(listOf(found, query), rank, entryAt(beam, rank));
  }
}
