import type { Space } from './space';

/** What the papers took from Bing's page counts. Entities are numbered as in the catalogue. */
export interface CoOccurrence {
  /** N */
  total: number;
  count(entity: number): number;
  together(left: number, right: number): number;
}

/** Counts articles in place of web pages. */
export function corpusCounts({ mentions, frequencies, size }: Space, fittable: Int32Array): CoOccurrence {
  const pairs = new Map<number, number>();
  for (const article of fittable) {
    const entities = [...new Set(mentions(article))];
    for (const left of entities)
      for (const right of entities)
        if (left < right) pairs.set(left * size + right, (pairs.get(left * size + right) ?? 0) + 1);
  }
  return {
    total: fittable.length,
    count: (entity) => frequencies[entity],
    together: (left, right) =>
      left === right
        ? frequencies[left]
        : (pairs.get(Math.min(left, right) * size + Math.max(left, right)) ?? 0),
  };
}
