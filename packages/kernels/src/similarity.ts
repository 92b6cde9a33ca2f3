import { unitRows, type Vectors } from '@newsloom/core';
import { multiply } from './matrix-product';
import { Workspace } from './workspace';

const VALUES_PER_BLOCK = 2 ** 20;

/** Cosine similarities to a fixed set of vectors. */
export class CosineIndex {
  private readonly workspace: Workspace;
  private readonly unit: Float32Array;
  private readonly rows: number;
  /** How many queries one call should bring, for about 4 MB of scores. */
  readonly blockRows: number;

  constructor(vectors: Vectors, threads?: number) {
    this.workspace = new Workspace(threads);
    this.unit = this.workspace.floats(unitRows(vectors).data);
    this.rows = vectors.rows;
    this.blockRows = Math.ceil(VALUES_PER_BLOCK / Math.max(vectors.rows, vectors.dimensions));
  }

  /** [queries, indexed vectors] */
  similarities(queries: Vectors): Vectors {
    const { workspace, unit, rows } = this;
    const given = workspace.floats(unitRows(queries).data);
    const c = workspace.uninitialised(Float32Array, queries.rows * rows);
    // The second operand is repacked, so a lone query takes that place.
    const operands =
      queries.rows === 1
        ? { a: unit, b: given, rows, columns: 1 }
        : { a: given, b: unit, rows: queries.rows, columns: rows };
    multiply(workspace, { ...operands, c, depth: queries.dimensions, transposeB: true });
    const data = c.slice();
    workspace.free(given, c);
    return { rows: queries.rows, dimensions: rows, data };
  }
}
