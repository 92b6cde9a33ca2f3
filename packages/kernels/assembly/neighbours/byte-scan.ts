import { element, f32At, setAt } from '../base/memory';

/**
 * For each row r, stored as bytes b with r ≈ scale · b, a bound that q·r cannot pass. The query is 16-bit, with
 * q ≈ queryScale · w. By Cauchy and Schwarz: q·r ≤ queryScale · scale · (w·b) + |q|·error + queryError · (|r| + error).
 * `terms` has each row's scale, error and length. `stride` is a multiple of 32.
 */
export function boundProducts(
  from: i32,
  to: i32,
  table: usize,
  stride: i32,
  terms: usize,
  query: usize,
  queryScale: f32,
  queryLength: f32,
  queryError: f32,
  dividesByLength: bool,
  bounds: usize,
): void {
  for (let row = from; row < to; row++) {
    let bytes = table + <usize>row * <usize>stride;
    const end = bytes + <usize>stride;
    let even = i32x4.splat(0);
    let odd = i32x4.splat(0);
    for (let words = query; bytes < end; bytes += 32, words += 64) {
      even = i32x4.add(even, i32x4.dot_i16x8_s(v128.load8x8_s(bytes), v128.load(words)));
      odd = i32x4.add(odd, i32x4.dot_i16x8_s(v128.load8x8_s(bytes, 8), v128.load(words, 16)));
      even = i32x4.add(even, i32x4.dot_i16x8_s(v128.load8x8_s(bytes, 16), v128.load(words, 32)));
      odd = i32x4.add(odd, i32x4.dot_i16x8_s(v128.load8x8_s(bytes, 24), v128.load(words, 48)));
    }
    const sums = i32x4.add(even, odd);
    const product =
      i32x4.extract_lane(sums, 0) +
      i32x4.extract_lane(sums, 1) +
      i32x4.extract_lane(sums, 2) +
      i32x4.extract_lane(sums, 3);
    const own = element(terms, 3 * row);
    const error = f32At(own, 1);
    const length = f32At(own, 2);
    const bound =
      queryScale * f32At(own, 0) * <f32>product + queryLength * error + queryError * (length + error);
    setAt<f32>(bounds, row, dividesByLength && length > 0 ? bound / length : bound);
  }
}
