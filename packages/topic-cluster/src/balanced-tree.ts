/** In a tree that halves `count` points at each level: the first node of the level whose nodes hold at most `size`. */
export function firstNodeHolding(size: number, count: number): number {
  return 2 ** Math.max(0, Math.ceil(Math.log2(count / size)));
}
