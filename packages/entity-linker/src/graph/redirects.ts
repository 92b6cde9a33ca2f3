import { IntBuffer } from '@newsloom/core';
import type { Triples } from './source';

/** Wikidata leaves a redirect when it merges two items. The articles may still name the old one, so the graph goes by their ids. */
export class Redirects {
  private readonly targets: Map<number, number> = new Map();
  /** For an item that has not moved: the seeds that stand for it. */
  private seedsOf?: Map<number, number[]>;

  constructor(private readonly seeds: number[]) {}

  add(from: number, to: number): void {
    if (this.resolve(to) !== from) this.targets.set(from, to);
  }

  resolve(item: number): number {
    const target = this.targets.get(item);
    return target === undefined ? item : this.resolve(target);
  }

  /** The ids that an item has in the files. Triples lead to the first. */
  idsOf(item: number): number[] {
    this.seedsOf ??= Map.groupBy(
      this.seeds.toSorted((left, right) => left - right),
      (seed) => this.resolve(seed),
    );
    return this.seedsOf.get(this.resolve(item)) ?? [this.resolve(item)];
  }

  apply(triples: Triples): Triples {
    if (this.targets.size === 0) return triples;
    const result = new IntBuffer();
    for (let first = 0; first < triples.length; first += 3)
      for (const head of this.idsOf(triples[first]))
        for (const number of [head, triples[first + 1], this.idsOf(triples[first + 2])[0]])
          result.push(number);
    return result.toArray();
  }
}
