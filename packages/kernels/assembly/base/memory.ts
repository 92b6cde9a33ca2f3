// Arrays are addresses in the shared memory. Nothing here allocates.

// @inline
export function i32At(array: usize, index: i32): i32 {
  return load<i32>(array + ((<usize>index) << 2));
}

// @inline
export function f32At(array: usize, index: i32): f32 {
  return load<f32>(array + ((<usize>index) << 2));
}

// @inline
export function addressAt(array: usize, index: i32): usize {
  return load<usize>(array + ((<usize>index) << 2));
}

// @inline
export function setAt<T>(array: usize, index: i32, value: T): void {
  store<T>(array + <usize>index * sizeof<T>(), value);
}

/** The address of a four-byte element. */
// @inline
export function element(array: usize, index: i32): usize {
  return array + ((<usize>index) << 2);
}

// @inline
export function roundUp(value: i32, multiple: i32): i32 {
  return ((value + multiple - 1) / multiple) * multiple;
}

// Globals belong to an instance, and each thread has its own instance.
let scratchTop: usize = 0;

/** Gives this thread its private working memory for the next kernel call. */
export function useScratch(address: usize): void {
  scratchTop = address;
}

/** Takes working memory, valid until the kernel returns. The caller of the kernel reserves enough. */
export function scratch(bytes: usize): usize {
  const address = scratchTop;
  scratchTop += (bytes + 63) & ~63;
  return address;
}
