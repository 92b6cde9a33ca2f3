import { range } from '@newsloom/core';

export class UnionFind {
  private readonly parents: Int32Array;

  constructor(count: number) {
    this.parents = range(count);
  }

  find(item: number): number {
    const { parents } = this;
    for (; parents[item] !== item; item = parents[item]) parents[item] = parents[parents[item]];
    return item;
  }

  /** Both must be roots. */
  attach(root: number, parent: number): void {
    this.parents[root] = parent;
  }
}
