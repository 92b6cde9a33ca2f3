// Trees that halve their points at every level, so that no node stores its range.
// The root is node 1, and node n has the children 2n and 2n + 1.

import { f32At, i32At, setAt } from '../base/memory';
import { randomBelow, seedRandom } from '../base/random';

/** Where the node's points start in the tree's order. `offset` 1 gives where they end. */
// @inline
export function boundOf(node: i32, offset: i32, count: i32): i32 {
  const level = 31 - clz(node);
  return <i32>((<i64>count * <i64>(node - (1 << level) + offset)) >> level);
}

/** Quickselect: reorders the node's points and their keys so that its first child has the smaller keys. */
export function splitAtMedian(node: i32, count: i32, keys: usize, order: usize): f32 {
  const middle = boundOf(2 * node, 1, count);
  let low = boundOf(node, 0, count);
  let high = boundOf(node, 1, count) - 1;
  seedRandom(0, node);
  while (low < high) {
    const pivot = f32At(keys, low + randomBelow(high - low + 1));
    let left = low;
    let right = high;
    while (left <= right) {
      while (f32At(keys, left) < pivot) left++;
      while (f32At(keys, right) > pivot) right--;
      if (left > right) break;
      const key = f32At(keys, left);
      const point = i32At(order, left);
      setAt<f32>(keys, left, f32At(keys, right));
      setAt<i32>(order, left++, i32At(order, right));
      setAt<f32>(keys, right, key);
      setAt<i32>(order, right--, point);
    }
    if (middle <= right) high = right;
    else if (middle >= left) low = left;
    else break;
  }
  return f32At(keys, middle);
}
