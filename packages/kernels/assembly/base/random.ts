// A generator for each thread. Kernels seed it from the work item, never from the thread.

let state: u32 = 0;

// @inline
export function scramble(input: u32): u32 {
  let value = (input ^ (input >> 16)) * 0x21f0aaad;
  value = (value ^ (value >> 15)) * 0x735a2d97;
  return value ^ (value >> 15);
}

/** Maps 32 random bits to [0, limit). */
// @inline
function scaleBits(bits: u32, limit: i32): i32 {
  return <i32>((<u64>bits * <u64>limit) >> 32);
}

// @inline
export function seedRandom(seed: u32, item: u32): void {
  state = scramble(seed + scramble(item + 1));
}

// @inline
export function randomBits(): u32 {
  state += 0x9e3779b9;
  return scramble(state);
}

// @inline
export function randomBelow(limit: i32): i32 {
  return scaleBits(randomBits(), limit);
}

// @inline
export function randomUnit(): f32 {
  return <f32>(<i32>(randomBits() >> 8)) * <f32>(1.0 / 16777216);
}
