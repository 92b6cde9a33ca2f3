import { Random, range, type Vectors } from '@newsloom/core';
import { roundUp, type Workspace } from '@newsloom/kernels';

/** As in the kernels. */
export const [BLOCK_ROWS, BINS, MISSING_BIN] = [64, 256, 255];
/** Edges are chosen on a sample of this many rows. */
const SAMPLE_ROWS = 20_000;
/** Rows are copied into the workspace this many values at a time. */
const CHUNK_VALUES = 2 ** 20;
const VALUES_PER_GRAIN = 2 ** 16;

/** One byte for each value, by column. */
export interface Binned {
  rows: number;
  /** Rows in blocks, the last of which may be padded. */
  blocks: number;
  stride: number;
  bins: Uint8Array;
}

/** Edges that give each of at most `count` bins an even share of the sorted values. Equal values share a bin. */
function edgesOf(sorted: Float32Array, count: number): number[] {
  const ends: number[] = [];
  for (let index = 1; index < sorted.length; index++)
    if (sorted[index] !== sorted[index - 1]) ends.push(index);
  const edges: number[] = [];
  let start = 0;
  ends.forEach((end, index) => {
    const binsLeft = count - edges.length;
    const share = (sorted.length - start) / binsLeft;
    const nextIsHeavy = (ends[index + 1] ?? sorted.length) - end >= share;
    if (binsLeft < 2 || (end - start < share && !nextIsHeavy && ends.length - index >= binsLeft)) return;
    const middle = Math.fround(sorted[end - 1] / 2 + sorted[end] / 2);
    edges.push(middle < sorted[end] ? middle : sorted[end - 1]);
    start = end;
  });
  return edges;
}

/** BINS edges for each feature, padded with infinity. */
export function findEdges({ rows, dimensions, data }: Vectors, bins: number, seed: number): Float32Array {
  const random = new Random(seed);
  const size = Math.min(rows, SAMPLE_ROWS);
  const sample = new Float32Array(size * dimensions);
  for (let index = 0; index < size; index++) {
    // One row from each stretch, at random, so that no period in the rows is missed.
    const row = rows === size ? index : Math.floor(((index + random.next()) * rows) / size);
    for (let feature = 0; feature < dimensions; feature++)
      sample[feature * size + index] = data[row * dimensions + feature];
  }
  const edges = new Float32Array(dimensions * BINS).fill(Infinity);
  for (let feature = 0; feature < dimensions; feature++) {
    const column = sample.subarray(feature * size, (feature + 1) * size).sort();
    // NaN is sorted last.
    const known = column.findLastIndex((value) => !Number.isNaN(value)) + 1;
    edges.set(edgesOf(column.subarray(0, known), bins), feature * BINS);
  }
  return edges;
}

/** Keeps only the edges at which some split divides, so that binning is quicker, and numbers the splits' bins anew. */
export function withUsedEdges(
  splits: Int32Array,
  edges: Float32Array,
): { splits: Int32Array; edges: Float32Array } {
  const result = { splits: splits.slice(), edges: new Float32Array(edges.length).fill(Infinity) };
  for (const [feature, its] of Map.groupBy(range(splits.length / 4), (split) => splits[4 * split + 1])) {
    const used = [...new Set(its.map((split) => splits[4 * split + 2]))].sort((left, right) => left - right);
    used.forEach((bin, place) => (result.edges[feature * BINS + place] = edges[feature * BINS + bin]));
    for (const split of its) result.splits[4 * split + 2] = used.indexOf(splits[4 * split + 2]);
  }
  return result;
}

/** `edges` are in the workspace. Free `bins` when done. */
export function binFeatures(
  workspace: Workspace,
  { rows, dimensions, data }: Vectors,
  edges: Float32Array,
): Binned {
  const blocks = Math.ceil(rows / BLOCK_ROWS);
  // An odd number of cache lines keeps the columns from competing for the same ones.
  const stride = (blocks | 1) * BLOCK_ROWS;
  const bins = workspace.uninitialised(Uint8Array, dimensions * stride);
  const chunkRows = roundUp(Math.min(rows, CHUNK_VALUES / dimensions), BLOCK_ROWS);
  const chunk = workspace.uninitialised(Float32Array, chunkRows * dimensions);
  const grain = Math.ceil(VALUES_PER_GRAIN / (BLOCK_ROWS * dimensions));
  for (let first = 0; first < rows; first += chunkRows) {
    const count = Math.min(chunkRows, rows - first);
    chunk.set(data.subarray(first * dimensions, (first + count) * dimensions));
    workspace.run(
      'binRows',
      { count: Math.ceil(count / BLOCK_ROWS), grain },
      chunk,
      dimensions,
      edges,
      bins.subarray(first),
      stride,
    );
  }
  workspace.free(chunk);
  return { rows, blocks, stride, bins };
}
