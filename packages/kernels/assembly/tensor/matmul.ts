import { element, scratch, setAt } from '../base/memory';
import { tile, TILE_BYTES, TILE_ROWS } from '../base/tile';
import { clear } from '../base/vector';
import { copyFloats } from './copy';

/** C = A · B for a batch of matrices. Strides are in floats, so a transposed operand only swaps two. */
@unmanaged
export class MatrixProduct {
  a: usize;
  b: usize;
  c: usize;
  rows: i32;
  columns: i32;
  depth: i32;
  aBatchStride: i32;
  aRowStride: i32;
  aDepthStride: i32;
  bBatchStride: i32;
  bDepthStride: i32;
  bColumnStride: i32;
  /** A task computes one block of C. At most 256 by 256, with columns a multiple of 16. */
  blockRows: i32;
  blockColumns: i32;
}

const BLOCK_DEPTH: i32 = 320;

/** Lays B out as panels of 16 columns, each contiguous along the depth. */
export function pack(
  packed: usize,
  b: usize,
  depth: i32,
  columns: i32,
  depthStride: i32,
  columnStride: i32,
): void {
  for (let first = 0; first < columns; first += 16) {
    const panel = element(packed, first * depth);
    const width = min(16, columns - first);
    if (width < 16) clear(panel, depth * TILE_BYTES);
    if (columnStride == 1) {
      for (let step = 0; step < depth; step++)
        copyFloats(panel + step * TILE_BYTES, element(b, step * depthStride + first), width);
      continue;
    }
    for (let column = 0; column < width; column++) {
      const source = element(b, (first + column) * columnStride);
      for (let step = 0; step < depth; step++)
        setAt<f32>(panel, step * 16 + column, load<f32>(element(source, step * depthStride)));
    }
  }
}

// @inline
function multiplyPanels(
  rows: i32,
  job: MatrixProduct,
  targets: usize,
  a: usize,
  packed: usize,
  depth: i32,
  rowBytes: usize,
): void {
  const aRowBytes = (<usize>job.aRowStride) << 2;
  const aStepBytes = (<usize>job.aDepthStride) << 2;
  for (let column: usize = 0; column < rowBytes; column += TILE_BYTES) {
    tile(rows, false, targets, column, a, aRowBytes, aStepBytes, packed + column * depth, depth);
  }
}

function multiplyBlock(
  job: MatrixProduct,
  targets: usize,
  rows: i32,
  a: usize,
  packed: usize,
  depth: i32,
  rowBytes: usize,
): void {
  let row = 0;
  for (; row + TILE_ROWS <= rows; row += TILE_ROWS) {
    multiplyPanels(
      TILE_ROWS,
      job,
      element(targets, row),
      element(a, row * job.aRowStride),
      packed,
      depth,
      rowBytes,
    );
  }
  for (; row < rows; row++)
    multiplyPanels(1, job, element(targets, row), element(a, row * job.aRowStride), packed, depth, rowBytes);
}

/** Tasks run over batch, row block, column block. Needs 640 KiB of scratch. */
export function multiplyMatrices(from: i32, to: i32, job: MatrixProduct): void {
  const packed = scratch(BLOCK_DEPTH * job.blockColumns * 4);
  const block = scratch(job.blockRows * job.blockColumns * 4);
  const targets = scratch(job.blockRows * 4);
  const rowBlocks = (job.rows + job.blockRows - 1) / job.blockRows;
  const columnBlocks = (job.columns + job.blockColumns - 1) / job.blockColumns;
  for (let task = from; task < to; task++) {
    const batch = task / (rowBlocks * columnBlocks);
    const firstRow = ((task / columnBlocks) % rowBlocks) * job.blockRows;
    const firstColumn = (task % columnBlocks) * job.blockColumns;
    const rows = min(job.blockRows, job.rows - firstRow);
    const columns = min(job.blockColumns, job.columns - firstColumn);
    const rowBytes = (<usize>((columns + 15) & ~15)) << 2;
    const a = element(job.a, batch * job.aBatchStride + firstRow * job.aRowStride);
    const b = element(job.b, batch * job.bBatchStride + firstColumn * job.bColumnStride);

    clear(block, rows * rowBytes);
    for (let row = 0; row < rows; row++) setAt<usize>(targets, row, block + row * rowBytes);
    for (let step = 0; step < job.depth; step += BLOCK_DEPTH) {
      const depth = min(BLOCK_DEPTH, job.depth - step);
      pack(packed, element(b, step * job.bDepthStride), depth, columns, job.bDepthStride, job.bColumnStride);
      multiplyBlock(job, targets, rows, element(a, step * job.aDepthStride), packed, depth, rowBytes);
    }
    const c = element(job.c, (batch * job.rows + firstRow) * job.columns + firstColumn);
    for (let row = 0; row < rows; row++)
      copyFloats(element(c, row * job.columns), block + row * rowBytes, columns);
  }
}
