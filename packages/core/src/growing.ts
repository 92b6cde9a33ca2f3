// Changing tables in place, so that a new row costs one row's work however large the table is.
import { listCount, type Lists } from './lists';
import { rowOf, type Vectors } from './vectors';

type NumberArray = Float32Array | Float64Array | Int32Array | Uint8Array;

/** Memory that is never written costs nothing. */
const GROWTH_FACTOR = 1.5;
/** Buffers that belong to one array, which may therefore grow into them. */
const growable: WeakSet<ArrayBufferLike> = new WeakSet();

/** A zeroed array with spare capacity. */
export function growableArray<Values extends NumberArray>(
  Type: new (length: number) => Values,
  length: number,
): Values {
  const values = new Type(Math.ceil(GROWTH_FACTOR * length));
  growable.add(values.buffer);
  return values.subarray(0, length) as Values;
}

/** The same values at another length, in the same memory if it has the capacity. Use it in place of `values`. */
export function resized<Values extends NumberArray>(values: Values, length: number): Values {
  const { buffer, byteOffset, BYTES_PER_ELEMENT } = values;
  const Type = values.constructor as new (...from: unknown[]) => Values;
  if (growable.has(buffer) && byteOffset === 0 && length * BYTES_PER_ELEMENT <= buffer.byteLength)
    return new Type(buffer, 0, length);
  const copy = growableArray(Type, length);
  copy.set(values.subarray(0, length));
  return copy;
}

/** How many rows a table of `count` has once `rows` are set. */
export function countWith(count: number, rows: Int32Array): number {
  return rows.reduce((most, row) => Math.max(most, row + 1), count);
}

/** Writes each row of `changed` at its place in `rows`, which may lie past the end. */
export function setRows(table: Vectors, changed: Vectors, rows: Int32Array): void {
  table.rows = countWith(table.rows, rows);
  table.data = resized(table.data, table.rows * table.dimensions);
  rows.forEach((row, index) => rowOf(table, row).set(rowOf(changed, index)));
}

/** Lists, with any further columns that have a value for each entry. */
type Entries = Lists & { weights?: Float32Array; surfaceForms?: unknown[] };

/** Like `setRows`. The lists after the first changed one are moved. */
export function setLists(lists: Entries, changed: Entries, rows: Int32Array): void {
  const oldCount = listCount(lists);
  const first = rows.reduce((least, row) => Math.min(least, row), oldCount);
  const indexOfRow = new Map(Array.from(rows, (row, index) => [row, index]));
  const start = lists.offsets[first];
  // Where each entry from `start` on comes from: an old entry, or ~i for entry i of `changed`.
  const sources: number[] = [];
  const ends: number[] = [];
  for (let row = first, count = countWith(oldCount, rows); row < count; row++) {
    const index = indexOfRow.get(row);
    const [{ offsets }, list] = index === undefined ? [lists, row] : [changed, index];
    for (let entry = offsets[list]; entry < offsets[list + 1]; entry++)
      sources.push(index === undefined ? entry : ~entry);
    ends.push(start + sources.length);
  }
  lists.offsets = resized(lists.offsets, first + 1 + ends.length);
  lists.offsets.set(ends, first + 1);
  for (const key of ['values', 'weights', 'surfaceForms'] as const) {
    const column = lists[key];
    if (!column) continue;
    const tail = sources.map((source) => (source < 0 ? changed[key]?.[~source] : column[source]));
    const length = start + tail.length;
    const target = Array.isArray(column) ? Object.assign(column, { length }) : resized(column, length);
    tail.forEach((value, index) => (target[start + index] = value));
    lists[key] = target as never;
  }
}
