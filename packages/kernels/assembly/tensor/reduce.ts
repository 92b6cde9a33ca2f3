import { element, f32At, i32At, setAt } from '../base/memory';
import { exp, sumLanes } from '../base/simd';
import { copyFloats, fillBits } from './copy';

// @inline
function fold(maximum: bool, a: v128, b: v128): v128 {
  return maximum ? f32x4.max(a, b) : f32x4.add(a, b);
}

// @inline
function foldInto(maximum: bool, target: usize, source: usize, count: i32): void {
  let index = 0;
  for (; index + 4 <= count; index += 4) {
    v128.store(
      element(target, index),
      fold(maximum, v128.load(element(target, index)), v128.load(element(source, index))),
    );
  }
  for (; index < count; index++) {
    const a = f32At(target, index);
    const b = f32At(source, index);
    setAt<f32>(target, index, maximum ? max(a, b) : a + b);
  }
}

function foldRun(maximum: bool, source: usize, count: i32): f32 {
  // Halving long sums keeps the rounding error logarithmic in the count.
  if (!maximum && count > 1024) {
    const half = count >> 1;
    return foldRun(false, source, half) + foldRun(false, element(source, half), count - half);
  }
  let lanes = f32x4.splat(maximum ? -Infinity : 0);
  let index = 0;
  for (; index + 4 <= count; index += 4) lanes = fold(maximum, lanes, v128.load(element(source, index)));
  let result = maximum
    ? max(
        max(f32x4.extract_lane(lanes, 0), f32x4.extract_lane(lanes, 1)),
        max(f32x4.extract_lane(lanes, 2), f32x4.extract_lane(lanes, 3)),
      )
    : sumLanes(lanes);
  for (; index < count; index++)
    result = maximum ? max(result, f32At(source, index)) : result + f32At(source, index);
  return result;
}

/** Sums, or takes the maximum over, the middle axis of [outer, count, inner]. The range is over the result. */
export function reduce(
  from: i32,
  to: i32,
  maximum: bool,
  source: usize,
  count: i32,
  inner: i32,
  target: usize,
): void {
  if (inner == 1) {
    for (let outer = from; outer < to; outer++)
      setAt<f32>(target, outer, foldRun(maximum, element(source, outer * count), count));
    return;
  }
  for (let index = from; index < to;) {
    const width = min(inner - (index % inner), to - index);
    const first = element(source, (index / inner) * count * inner + (index % inner));
    copyFloats(element(target, index), first, width);
    for (let step = 1; step < count; step++)
      foldInto(maximum, element(target, index), element(first, step * inner), width);
    index += width;
  }
}

/** Softmax along rows of `width`. */
export function softmax(from: i32, to: i32, source: usize, width: i32, target: usize): void {
  for (let row = from; row < to; row++) {
    const input = element(source, row * width);
    const output = element(target, row * width);
    const largest = f32x4.splat(foldRun(true, input, width));
    let index = 0;
    for (; index + 4 <= width; index += 4)
      v128.store(element(output, index), exp(f32x4.sub(v128.load(element(input, index)), largest)));
    for (; index < width; index++) {
      v128.store32_lane(
        element(output, index),
        exp(f32x4.sub(v128.load32_splat(element(input, index)), largest)),
        0,
      );
    }
    const share: f32 = 1 / foldRun(false, output, width);
    for (index = 0; index < width; index++) setAt<f32>(output, index, f32At(output, index) * share);
  }
}

/** target[s] = Σ source[i] over segments[i] = s. A task owns a range of the target, so sums keep their order. */
export function sumSegments(
  from: i32,
  to: i32,
  source: usize,
  segments: usize,
  rows: i32,
  width: i32,
  target: usize,
): void {
  fillBits(element(target, from * width), 0, (to - from) * width);
  for (let row = 0; row < rows; row++) {
    const segment = i32At(segments, row);
    if (segment >= from && segment < to)
      foldInto(false, element(target, segment * width), element(source, row * width), width);
  }
}
