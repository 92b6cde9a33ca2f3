import { i32At } from '../base/memory';

/** How two arrays are laid over one shape. A stride of 0 repeats a value (broadcasting). */
@unmanaged
export class Walk {
  rank: i32;
  shape: usize;
  firstStrides: usize;
  secondStrides: usize;
}

/** The offset of the element that is `index`th in row-major order. */
// @inline
export function offsetOf(walk: Walk, strides: usize, index: i32): i32 {
  let offset = 0;
  let rest = index;
  for (let axis = walk.rank - 1; axis > 0; axis--) {
    const size = i32At(walk.shape, axis);
    offset += (rest % size) * i32At(strides, axis);
    rest /= size;
  }
  return offset + rest * i32At(strides, 0);
}

/** How many elements from `index` on lie along the last axis and before `end`. */
// @inline
export function runLength(walk: Walk, index: i32, end: i32): i32 {
  const size = i32At(walk.shape, walk.rank - 1);
  return min(size - (index % size), end - index);
}
