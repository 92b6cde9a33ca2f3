/** Computes each key's value once. */
export function memoize<Value, Key = number>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => known.getOrInsertComputed(key, compute);
}

/** The same for objects, whose values are freed with them. */
export function memoizeWeakly<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => known.getOrInsertComputed(key, compute);
}
