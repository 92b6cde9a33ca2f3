// A point's nearest neighbours, sorted. An entry is (squared distance bits, index, "new" bit) in 64 bits, so
// entries have one total order, and a list's final content does not depend on the order of insertion.

/** An infinite distance, and the index -1. */
const NO_NEIGHBOUR: u64 = ((<u64>0x7f800000) << 32) | 0xfffffffe;

// @inline
export function entryAt(list: usize, rank: i32): u64 {
  return load<u64>(list + ((<usize>rank) << 3));
}

// @inline
export function entryOf(distance: f32, index: i32): u64 {
  return ((<u64>reinterpret<u32>(distance)) << 32) | (<u64>((index << 1) | 1));
}

/** -1 for an empty entry. */
// @inline
export function indexOf(entry: u64): i32 {
  return (<i32>entry) >> 1;
}

// @inline
export function distanceOf(entry: u64): f32 {
  return reinterpret<f32>(<u32>(entry >> 32));
}

// @inline
export function clearList(list: usize, length: i32): void {
  for (let rank = 0; rank < length; rank++) store<u64>(list + ((<usize>rank) << 3), NO_NEIGHBOUR);
}

/** Inserts an entry that is not in the list yet. */
// @inline
export function insert(list: usize, length: i32, entry: u64): void {
  let at = list + ((<usize>(length - 1)) << 3);
  if (entry >= load<u64>(at)) return;
  for (; at > list && load<u64>(at - 8) > entry; at -= 8) store<u64>(at, load<u64>(at - 8));
  store<u64>(at, entry);
}

// @inline
export function contains(list: usize, length: i32, index: i32): bool {
  for (let rank = 0; rank < length; rank++) if (indexOf(entryAt(list, rank)) == index) return true;
  return false;
}
