// Operations on rows that are padded with zeros to a multiple of 8 floats.

import { madd, sumLanes } from './simd';

// @inline
export function dot(a: usize, b: usize, bytes: usize): f32 {
  let low = f32x4.splat(0);
  let high = low;
  for (let at: usize = 0; at < bytes; at += 32) {
    low = madd(v128.load(a + at), v128.load(b + at), low);
    high = madd(v128.load(a + at, 16), v128.load(b + at, 16), high);
  }
  return sumLanes(f32x4.add(low, high));
}

/** target = base + factor · source */
// @inline
export function combine(target: usize, base: usize, factor: f32, source: usize, bytes: usize): void {
  const factors = f32x4.splat(factor);
  for (let at: usize = 0; at < bytes; at += 32) {
    const low = madd(factors, v128.load(source + at), v128.load(base + at));
    const high = madd(factors, v128.load(source + at, 16), v128.load(base + at, 16));
    v128.store(target + at, low);
    v128.store(target + at, high, 16);
  }
}

/** target += factor · source */
// @inline
export function addScaled(target: usize, factor: f32, source: usize, bytes: usize): void {
  combine(target, target, factor, source, bytes);
}

// @inline
export function scale(target: usize, factor: f32, bytes: usize): void {
  const factors = f32x4.splat(factor);
  for (let at: usize = 0; at < bytes; at += 32) {
    const low = f32x4.mul(factors, v128.load(target + at));
    const high = f32x4.mul(factors, v128.load(target + at, 16));
    v128.store(target + at, low);
    v128.store(target + at, high, 16);
  }
}

// `memory.copy` and `memory.fill` call into the runtime and go bytewise on shared memory, so these are loops.

// @inline
export function copy(target: usize, source: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 32) {
    const low = v128.load(source + at);
    const high = v128.load(source + at, 16);
    v128.store(target + at, low);
    v128.store(target + at, high, 16);
  }
}

// @inline
export function clear(target: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 32) {
    v128.store(target + at, f32x4.splat(0));
    v128.store(target + at, f32x4.splat(0), 16);
  }
}

/** Scales to length 1; a zero row stays zero. */
// @inline
export function normalise(row: usize, bytes: usize): void {
  const squaredLength = dot(row, row, bytes);
  if (squaredLength > 0) scale(row, 1 / sqrt<f32>(squaredLength), bytes);
}

export function normaliseRows(from: i32, to: i32, rows: usize, rowBytes: usize): void {
  for (let row = from; row < to; row++) normalise(rows + row * rowBytes, rowBytes);
}
