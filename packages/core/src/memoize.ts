/** Computes each key's value once. */
export function memoize<Value, Key = number>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => known.getOrInsertComputed(key, compute);
}
