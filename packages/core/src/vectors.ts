import { InputError } from './errors';
import type { IdIndex } from './id-index';
import { listAt, listCount, ListsBuilder, range, type Lists } from './lists';

/** A row-major matrix: one vector a row. */
export interface Vectors {
  rows: number;
  dimensions: number;
  data: Float32Array;
}

/** Sparse rows: `values` are the columns, each once in a row, and `weights` their entries. */
export interface SparseVectors extends Lists {
  weights: Float32Array;
}

/** Vectors with a name for each row. */
export interface NamedVectors {
  names: readonly string[];
  vectors: Vectors;
}

/** Arrays or typed arrays, one a row; a flat matrix; or ml-matrix's `Matrix`. */
export type VectorsInput =
  | readonly ArrayLike<number>[]
  | { rows: number; dimensions: number; data: Float32Array | Float64Array | readonly number[] }
  | { rows: number; columns: number; getRow(row: number): number[] };

export function zeroVectors(rows: number, dimensions: number): Vectors {
  return { rows, dimensions, data: new Float32Array(rows * dimensions) };
}

export function rowOf({ data, dimensions }: Vectors, row: number): Float32Array {
  return data.subarray(row * dimensions, (row + 1) * dimensions);
}

export function toArrays(vectors: Vectors): number[][] {
  return Array.from({ length: vectors.rows }, (_, row) => Array.from(rowOf(vectors, row)));
}

function fromRows(rows: number, rowAt: (row: number) => ArrayLike<number>, what: string): Vectors {
  const vectors = zeroVectors(rows, rows > 0 ? (rowAt(0)?.length ?? 0) : 0);
  for (let row = 0; row < rows; row++) {
    const values = rowAt(row);
    if (typeof values !== 'object' || values?.length === undefined) {
      throw new InputError(
        `${what}: row ${row} is not an array of numbers. Pass flat data as { rows, dimensions, data }.`,
      );
    }
    if (values.length !== vectors.dimensions) {
      throw new InputError(
        `${what}: row ${row} has ${values.length} dimensions, but row 0 has ${vectors.dimensions}.`,
      );
    }
    // A typed array would read null and '' as 0.
    const odd = Array.isArray(values) ? values.findIndex((value) => typeof value !== 'number') : -1;
    if (odd >= 0) throw new InputError(`${what}: row ${row}, column ${odd} is not a number.`);
    vectors.data.set(values, row * vectors.dimensions);
  }
  return vectors;
}

/** Any accepted form as a flat matrix, whose values are not checked. */
export function toMatrix(input: VectorsInput, what: string): Vectors {
  if ('getRow' in input) return fromRows(input.rows, (row) => input.getRow(row), what);
  if (!('data' in input)) return fromRows(input.length, (row) => input[row], what);
  const { rows, dimensions, data } = input;
  if (data.length !== rows * dimensions) {
    throw new InputError(
      `${what}: ${rows} rows of ${dimensions} need ${rows * dimensions} values, not ${data.length}.`,
    );
  }
  return { rows, dimensions, data: data instanceof Float32Array ? data : Float32Array.from(data) };
}

/** A row of any accepted form, before it is rounded to float32. */
export function exactRow(input: VectorsInput, row: number): ArrayLike<number> {
  if ('getRow' in input) return input.getRow(row);
  if (!('data' in input)) return input[row];
  return input.data.slice(row * input.dimensions, (row + 1) * input.dimensions);
}

/** Checks any accepted form and gives a flat matrix, which may share the input's memory. */
export function toVectors(input: VectorsInput, what: string, expectedDimensions?: number): Vectors {
  const vectors = toMatrix(input, what);
  const { rows, dimensions, data } = vectors;
  if (data.length === 0) throw new InputError(`${what}: the input is empty.`);
  if (expectedDimensions !== undefined && dimensions !== expectedDimensions) {
    throw new InputError(`${what}: expected ${expectedDimensions} dimensions, found ${dimensions}.`);
  }
  for (let index = 0; index < rows * dimensions; index++) {
    if (!Number.isFinite(data[index])) {
      throw new InputError(
        `${what}: row ${Math.floor(index / dimensions)}, column ${index % dimensions} is ${data[index]}.`,
      );
    }
  }
  return vectors;
}

/** `room` is memory to reuse for the result. */
export function selectRows(vectors: Vectors, rows: ArrayLike<number>, room?: Float32Array): Vectors {
  const { dimensions } = vectors;
  const data = room?.subarray(0, rows.length * dimensions) ?? new Float32Array(rows.length * dimensions);
  const selected = { rows: rows.length, dimensions, data };
  for (let row = 0; row < rows.length; row++)
    selected.data.set(rowOf(vectors, rows[row]), row * vectors.dimensions);
  return selected;
}

/** Copies each vector to the row that `index` has for its name. Gives how many have one. */
export function copyNamedRows({ names, vectors }: NamedVectors, index: IdIndex, table: Vectors): number {
  const known = [...names.keys()].filter((row) => index.indexOf(names[row]) >= 0);
  for (const row of known) rowOf(table, index.indexOf(names[row])).set(rowOf(vectors, row));
  return known.length;
}

export function dot(left: Float32Array, right: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < left.length; index++) sum += left[index] * right[index];
  return sum;
}

/** target += scale · source */
export function addScaled(target: Float32Array | Float64Array, source: Float32Array, scale: number): void {
  for (let index = 0; index < source.length; index++) target[index] += scale * source[index];
}

/** Scales to length 1, in place. Zero stays zero. */
export function normalise(values: Float32Array): void {
  const factor = 1 / (Math.sqrt(dot(values, values)) || 1);
  for (let index = 0; index < values.length; index++) values[index] *= factor;
}

/** A copy of the chosen rows, each of length 1. */
export function unitRows(vectors: Vectors, rows: Int32Array = range(vectors.rows)): Vectors {
  const unit = selectRows(vectors, rows);
  for (let row = 0; row < unit.rows; row++) normalise(rowOf(unit, row));
  return unit;
}

export function isZero(values: Float32Array): boolean {
  return values.every((value) => value === 0);
}

/** For each list, the mean of the rows that it names; zero for an empty list. */
export function meanRows(vectors: Vectors, groups: Lists): Vectors {
  const means = zeroVectors(listCount(groups), vectors.dimensions);
  const sum = new Float64Array(vectors.dimensions);
  for (let group = 0; group < means.rows; group++) {
    const members = listAt(groups, group);
    sum.fill(0);
    for (const member of members) addScaled(sum, rowOf(vectors, member), 1 / members.length);
    rowOf(means, group).set(sum);
  }
  return means;
}

/** For each list, the sum of the sparse rows that it names, scaled to length 1. */
export function unitSums({ offsets, values, weights }: SparseVectors, groups: Lists): SparseVectors {
  const columns = new ListsBuilder();
  const sums = new Float32Array(
    groups.values.reduce((most, row) => most + offsets[row + 1] - offsets[row], 0),
  );
  const places = new Map<number, number>();
  let end = 0;
  for (let group = 0; group < listCount(groups); group++) {
    const start = end;
    places.clear();
    for (const row of listAt(groups, group)) {
      for (let at = offsets[row]; at < offsets[row + 1]; at++) {
        let place = places.get(values[at]);
        if (place === undefined) {
          places.set(values[at], (place = end++));
          columns.push(values[at]);
        }
        sums[place] += weights[at];
      }
    }
    normalise(sums.subarray(start, end));
    columns.endList();
  }
  return { ...columns.build(), weights: sums.subarray(0, end) };
}

/** The positions of the `count` highest scores, best first. `compareTied` orders equal ones; by default the earlier wins. */
export function topIndices(
  scores: ArrayLike<number>,
  count: number,
  isEligible?: (index: number) => boolean,
  compareTied: (left: number, right: number) => number = (left, right) => left - right,
): number[] {
  const trim = (indices: number[]): number[] =>
    indices.sort((left, right) => scores[right] - scores[left] || compareTied(left, right)).slice(0, count);
  let best: number[] = [];
  let [threshold, last] = [-Infinity, -1];
  for (let index = 0; index < scores.length && count > 0; index++) {
    const score = scores[index];
    const isBetter = score > threshold || (score === threshold && last >= 0 && compareTied(index, last) < 0);
    if (isBetter && isEligible?.(index) !== false && best.push(index) >= 2 * count) {
      best = trim(best);
      last = best[count - 1];
      threshold = scores[last];
    }
  }
  return trim(best);
}
