import type { Catalogue } from '@newsloom/core';
import { tokenize } from '@newsloom/text';

const keyOf = (name: string): string => tokenize(name).join('');

/** Finds an entity by its id or a label, ignoring case and punctuation. Of two with one name, it finds the first. */
export class EntityNames {
  private readonly entities: Map<string, number> = new Map();
  private indexed: number = 0;

  constructor(readonly labels: Catalogue['labels']) {}

  /** `entityIds` may have grown since the last call. */
  find(name: string, entityIds: readonly string[]): number | undefined {
    for (; this.indexed < entityIds.length; this.indexed++) {
      const id = entityIds[this.indexed];
      for (const alias of [id, ...(this.labels?.get(id) ?? [])])
        this.entities.getOrInsert(keyOf(alias), this.indexed);
    }
    return this.entities.get(keyOf(name));
  }
}
