import { element, i32At, setAt } from '../base/memory';
import { offsetOf, runLength, Walk } from './walk';

// @inline
export function copyFloats(target: usize, source: usize, count: i32): void {
  let index = 0;
  for (; index + 4 <= count; index += 4)
    v128.store(element(target, index), v128.load(element(source, index)));
  for (; index < count; index++) setAt<i32>(target, index, i32At(source, index));
}

// @inline
export function fillBits(target: usize, bits: i32, count: i32): void {
  let index = 0;
  for (; index + 4 <= count; index += 4) v128.store(element(target, index), i32x4.splat(bits));
  for (; index < count; index++) setAt<i32>(target, index, bits);
}

/** Copies four-byte elements from the walk's first layout to its second. */
export function copyStrided(from: i32, to: i32, walk: Walk, source: usize, target: usize): void {
  const sourceStep = i32At(walk.firstStrides, walk.rank - 1);
  const targetStep = i32At(walk.secondStrides, walk.rank - 1);
  for (let index = from; index < to;) {
    const count = runLength(walk, index, to);
    const read = element(source, offsetOf(walk, walk.firstStrides, index));
    const write = element(target, offsetOf(walk, walk.secondStrides, index));
    if (sourceStep == 1 && targetStep == 1) copyFloats(write, read, count);
    else if (sourceStep == 0 && targetStep == 1) fillBits(write, load<i32>(read), count);
    else
      for (let step = 0; step < count; step++)
        setAt<i32>(write, step * targetStep, i32At(read, step * sourceStep));
    index += count;
  }
}

/** target[i] = table[indices[i]], for rows of `width` elements. */
export function gatherRows(
  from: i32,
  to: i32,
  table: usize,
  indices: usize,
  width: i32,
  target: usize,
): void {
  for (let row = from; row < to; row++)
    copyFloats(element(target, row * width), element(table, i32At(indices, row) * width), width);
}
