import { roundUp, type Address } from './address';
import type { Workspace } from './workspace';

/** C[rows, columns] = A[rows, depth] · B[depth, columns], for each of `batch` triples of row-major matrices. */
export interface Product {
  a: Address;
  b: Address;
  c: Address;
  rows: number;
  columns: number;
  depth: number;
  /** The operand is stored as its transpose. */
  transposeA?: boolean;
  transposeB?: boolean;
  batch?: number;
  /** The operand is one matrix, used for the whole batch. */
  shareA?: boolean;
  shareB?: boolean;
}

const MAX_BLOCK = 256;
const SCRATCH_BYTES = 640 * 1024;
/** Less work than this is not worth handing to another thread. */
const MULTIPLICATIONS_PER_CHUNK = 2 ** 19;

/** The size that cuts `length` into the fewest equal blocks of at most `limit`. */
function evenBlock(length: number, limit: number, multiple: number): number {
  return roundUp(length / Math.ceil(length / limit), multiple);
}

export function multiply(workspace: Workspace, product: Product): void {
  const { a, b, c, rows, columns, depth, transposeA, transposeB, batch = 1 } = product;
  if (batch * rows * columns === 0) return;
  const blockColumns = evenBlock(columns, MAX_BLOCK, 16);
  const columnBlocks = Math.ceil(columns / blockColumns);
  const rowBlocksWanted = Math.ceil((2 * workspace.threads) / (batch * columnBlocks));
  const blockRows = evenBlock(rows, Math.min(MAX_BLOCK, Math.max(32, rows / rowBlocksWanted)), 4);
  workspace.reserveScratch(SCRATCH_BYTES);
  const job = workspace.struct('MatrixProduct', {
    ...{ a, b, c, rows, columns, depth, blockRows, blockColumns },
    aBatchStride: product.shareA ? 0 : rows * depth,
    aRowStride: transposeA ? 1 : depth,
    aDepthStride: transposeA ? rows : 1,
    bBatchStride: product.shareB ? 0 : depth * columns,
    bDepthStride: transposeB ? 1 : columns,
    bColumnStride: transposeB ? depth : 1,
  });
  const count = batch * Math.ceil(rows / blockRows) * columnBlocks;
  const grain = Math.ceil(MULTIPLICATIONS_PER_CHUNK / (blockRows * blockColumns * (depth + 1)));
  workspace.run('multiplyMatrices', { count, grain }, job);
  workspace.free(job);
}
