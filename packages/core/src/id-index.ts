/** Numbers ids densely, in the order they are first seen. */
export class IdIndex<Id = string> {
  readonly ids: Id[] = [];
  private readonly indices: Map<Id, number> = new Map();

  constructor(ids: Iterable<Id> = []) {
    for (const id of ids) this.add(id);
  }

  get size(): number {
    return this.ids.length;
  }

  add(id: Id): number {
    let index = this.indices.get(id);
    if (index === undefined) {
      index = this.ids.push(id) - 1;
      this.indices.set(id, index);
    }
    return index;
  }

  /** -1 for an id that was never added. */
  indexOf(id: Id): number {
    return this.indices.get(id) ?? -1;
  }
}
