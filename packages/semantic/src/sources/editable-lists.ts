import { listAt, setLists, toLists, type Lists } from '@newsloom/core';

/** Lists in which one can be replaced or appended without copying the others. */
export class EditableLists {
  private readonly edits: Map<number, Int32Array> = new Map();

  constructor(private base: Lists) {}

  get(row: number): Int32Array {
    return this.edits.get(row) ?? listAt(this.base, row);
  }

  set(row: number, list: ArrayLike<number>): void {
    this.edits.set(row, Int32Array.from(list));
  }

  /** Merges the edits, in time that grows with all the lists. */
  toLists(): Lists {
    if (this.edits.size === 0) return this.base;
    // A copy, since other models and earlier snapshots share the base.
    this.base = { offsets: this.base.offsets.slice(), values: this.base.values.slice() };
    setLists(this.base, toLists(this.edits.values()), Int32Array.from(this.edits.keys()));
    this.edits.clear();
    return this.base;
  }
}
