import { forEachRow, IntBuffer, rowOf, selectRows, type Controls, type Vectors } from '@newsloom/core';

/** Finds rows by their exact values. */
export class RowIndex {
  private readonly slots: Int32Array;

  constructor(private readonly vectors: Vectors) {
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * vectors.rows + 1))).fill(-1);
  }

  /** Adds a row unless an equal one is there, and gives the first of the two. */
  add(row: number): number {
    const slot = this.slotFor(rowOf(this.vectors, row));
    if (this.slots[slot] < 0) this.slots[slot] = row;
    return this.slots[slot];
  }

  /** -1 if no added row is equal. */
  find(values: Float32Array): number {
    return this.slots[this.slotFor(values)];
  }

  private slotFor(values: Float32Array): number {
    const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
    let hash = 0;
    for (let column = 0; column < bits.length; column++) {
      hash = Math.imul(hash ^ (values[column] === 0 ? 0 : bits[column]), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    for (const mask = this.slots.length - 1; ; hash++) {
      const row = this.slots[hash & mask];
      if (row < 0 || rowOf(this.vectors, row).every((value, column) => value === values[column]))
        return hash & mask;
    }
  }
}

/** The vectors without repeats, and where each given row is among them. */
export async function distinctRows(
  vectors: Vectors,
  controls: Controls,
): Promise<{ distinct: Vectors; places: Int32Array }> {
  const index = new RowIndex(vectors);
  const kept = new IntBuffer();
  const places = new Int32Array(vectors.rows);
  const place = (row: number): void => {
    const first = index.add(row);
    places[row] = first === row ? kept.length : places[first];
    if (first === row) kept.push(row);
  };
  await forEachRow(vectors.rows, place, controls);
  return { distinct: kept.length === vectors.rows ? vectors : selectRows(vectors, kept.toArray()), places };
}
