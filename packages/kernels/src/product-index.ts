import { dot, rowOf, type Vectors } from '@newsloom/core';
import { roundUp } from './address';
import { Workspace } from './workspace';

const BYTES_PER_CHUNK = 2 ** 19;
/** Covers the kernel's own rounding, as a share of a vector's length. */
const ROUNDING = 1e-5;

export interface SearchOptions {
  isEligible?: (row: number) => boolean;
  /** Divides each product by the row's length. */
  cosine?: boolean;
}

/** Writes whole numbers up to ±`max`, with values ≈ scale · target. `error` is the length of what is lost. */
function quantise(
  values: Float32Array,
  target: Int8Array | Int16Array,
  max: number,
): Record<'scale' | 'error' | 'length', number> {
  let largest = 0;
  for (let index = 0; index < values.length; index++) largest = Math.max(largest, Math.abs(values[index]));
  const [scale, factor] = [largest / max, largest > 0 ? max / largest : 0];
  let [lost, squares] = [0, 0];
  for (let index = 0; index < values.length; index++) {
    const whole = Math.floor(values[index] * factor + 0.5);
    const error = values[index] - whole * scale;
    target[index] = whole;
    lost += error * error;
    squares += values[index] * values[index];
  }
  const length = Math.sqrt(squares);
  return { scale, error: Math.sqrt(lost) + ROUNDING * length, length };
}

/**
 * The rows with the largest dot product, exactly. A scan is bound by memory, so it reads one byte for each value,
 * and only a row whose bound beats the best so far is scored in full.
 */
export class ProductIndex {
  private readonly workspace: Workspace;
  private readonly stride: number;
  private readonly query: Int16Array;
  private table!: Int8Array;
  private terms!: Float32Array;
  private bounds!: Float32Array;

  /** Keeps a reference to `vectors`, without copying them. */
  constructor(
    private vectors: Vectors,
    threads?: number,
  ) {
    this.workspace = new Workspace(threads);
    this.stride = roundUp(vectors.dimensions, 32);
    this.query = this.workspace.uninitialised(Int16Array, this.stride).fill(0);
    this.allocate(vectors.rows);
    for (let row = 0; row < vectors.rows; row++) this.store(row);
  }

  /** `vectors` differ from the earlier ones in `rows`, among which are all new ones. */
  update(vectors: Vectors, rows: Int32Array): void {
    this.vectors = vectors;
    const { table, terms, bounds } = this;
    if (vectors.rows > bounds.length) {
      this.allocate(Math.ceil(1.25 * vectors.rows));
      this.table.set(table);
      this.terms.set(terms);
      this.workspace.free(table, terms, bounds);
    }
    for (const row of rows) this.store(row);
  }

  /** The best first. The earlier row wins a tie. */
  search(
    query: Float32Array,
    count: number,
    { isEligible, cosine = false }: SearchOptions = {},
  ): { rows: number[]; scores: number[] } {
    const { vectors, stride, table, terms, bounds } = this;
    // The sum of a row must fit 32 bits.
    const { scale, error, length } = quantise(
      query,
      this.query,
      Math.min(2 ** 15 - 1, Math.floor(2 ** 24 / stride)),
    );
    const work = { count: vectors.rows, grain: Math.ceil(BYTES_PER_CHUNK / stride) };
    this.workspace.run(
      'boundProducts',
      work,
      table,
      stride,
      terms,
      this.query,
      scale,
      length,
      error,
      cosine,
      bounds,
    );

    const [rows, scores]: number[][] = [[], []];
    let min = -Infinity;
    for (let row = 0, end = vectors.rows; row < end; row++) {
      if (bounds[row] <= min || isEligible?.(row) === false) continue;
      const score = dot(query, rowOf(vectors, row)) / ((cosine && terms[3 * row + 2]) || 1);
      if (score <= min) continue;
      let place = Math.min(count - 1, rows.length);
      for (; place > 0 && scores[place - 1] < score; place--) {
        rows[place] = rows[place - 1];
        scores[place] = scores[place - 1];
      }
      rows[place] = row;
      scores[place] = score;
      if (rows.length === count) min = scores[count - 1];
    }
    return { rows, scores };
  }

  private allocate(rows: number): void {
    this.table = this.workspace.uninitialised(Int8Array, rows * this.stride);
    this.terms = this.workspace.floats(3 * rows);
    this.bounds = this.workspace.floats(rows);
  }

  /** The padding may hold anything, since the query's is zero. */
  private store(row: number): void {
    const { scale, error, length } = quantise(
      rowOf(this.vectors, row),
      this.table.subarray(row * this.stride),
      127,
    );
    this.terms.set([scale, error, length], 3 * row);
  }
}
