/** Many lists of integers in two arrays (CSR): list i is values[offsets[i] … offsets[i + 1]). */
export interface Lists {
  offsets: Int32Array;
  values: Int32Array;
}

export function listCount(lists: Lists): number {
  return lists.offsets.length - 1;
}

export function listAt(lists: Lists, index: number): Int32Array {
  return lists.values.subarray(lists.offsets[index], lists.offsets[index + 1]);
}

/** 0, 1, … count - 1. */
export function range(count: number): Int32Array {
  const indices = new Int32Array(count);
  for (let index = 0; index < count; index++) indices[index] = index;
  return indices;
}

/** At most `most` of the values, evenly spaced from the first. */
export function evenSample(values: Int32Array, most: number): Int32Array {
  const stride = Math.ceil(values.length / most);
  return values.filter((_, at) => at % stride === 0);
}

/** Growing by blocks, not by doubling, keeps a large buffer's peak memory at twice its content. */
const LARGEST_BLOCK = 2 ** 20;

/** A growing typed array. */
export class NumberBuffer<Values extends Int32Array | Uint8Array> {
  length: number = 0;
  private readonly full: Values[] = [];
  private block: Values;
  private used: number = 0;

  constructor(private readonly Type: new (length: number) => Values) {
    this.block = new Type(16);
  }

  push(value: number): void {
    if (this.used === this.block.length) {
      this.full.push(this.block);
      [this.block, this.used] = [new this.Type(Math.min(LARGEST_BLOCK, this.length)), 0];
    }
    this.block[this.used++] = value;
    this.length++;
  }

  toArray(): Values {
    const values = new this.Type(this.length);
    let at = 0;
    for (const block of [...this.full, this.block.subarray(0, this.used)]) {
      values.set(block, at);
      at += block.length;
    }
    return values;
  }
}

export class IntBuffer extends NumberBuffer<Int32Array> {
  constructor() {
    super(Int32Array);
  }
}

export class ListsBuilder {
  private readonly values: IntBuffer = new IntBuffer();
  private readonly offsets: IntBuffer = new IntBuffer();

  constructor() {
    this.offsets.push(0);
  }

  push(value: number): void {
    this.values.push(value);
  }

  endList(): void {
    this.offsets.push(this.values.length);
  }

  addList(values: ArrayLike<number>): void {
    for (let index = 0; index < values.length; index++) this.values.push(values[index]);
    this.endList();
  }

  build(): Lists {
    return { offsets: this.offsets.toArray(), values: this.values.toArray() };
  }
}

export function toLists(lists: Lists | Iterable<ArrayLike<number>>): Lists {
  if ('offsets' in lists) return lists;
  const all = [...lists];
  const offsets = new Int32Array(all.length + 1);
  all.forEach((list, index) => (offsets[index + 1] = offsets[index] + list.length));
  const values = new Int32Array(offsets[all.length]);
  all.forEach((list, index) => values.set(list, offsets[index]));
  return { offsets, values };
}

/** The chosen lists, each cut to its last `keepLast` values. */
export function selectLists(lists: Lists, chosen: ArrayLike<number>, keepLast: number = Infinity): Lists {
  const offsets = new Int32Array(chosen.length + 1);
  for (let list = 0; list < chosen.length; list++)
    offsets[list + 1] =
      offsets[list] + Math.min(keepLast, lists.offsets[chosen[list] + 1] - lists.offsets[chosen[list]]);
  const values = new Int32Array(offsets[chosen.length]);
  for (let list = 0; list < chosen.length; list++) {
    const shift = lists.offsets[chosen[list] + 1] - offsets[list + 1];
    for (let at = offsets[list]; at < offsets[list + 1]; at++) values[at] = lists.values[at + shift];
  }
  return { offsets, values };
}

/** For each key, the positions that hold it, in order. Negative keys are left out. */
export function groupByKey(keys: Int32Array, keyCount: number): Lists {
  const offsets = new Int32Array(keyCount + 1);
  for (let position = 0; position < keys.length; position++)
    if (keys[position] >= 0) offsets[keys[position] + 1]++;
  for (let key = 0; key < keyCount; key++) offsets[key + 1] += offsets[key];
  const next = offsets.slice();
  const values = new Int32Array(offsets[keyCount]);
  for (let position = 0; position < keys.length; position++) {
    if (keys[position] >= 0) values[next[keys[position]]++] = position;
  }
  return { offsets, values };
}

/** For each value, the list that it is in. */
export function owners(offsets: Int32Array): Int32Array {
  const owner = new Int32Array(offsets[offsets.length - 1]);
  for (let list = 0, at = 0; at < owner.length; list++) while (at < offsets[list + 1]) owner[at++] = list;
  return owner;
}

/** values[indices[0]], values[indices[1]], … */
export function take(values: ArrayLike<number>, indices: Int32Array): Int32Array {
  const taken = new Int32Array(indices.length);
  for (let index = 0; index < indices.length; index++) taken[index] = values[indices[index]];
  return taken;
}

/** Each list's positions in `values`: the lists to use on a table that has a row for each entry. */
export function entriesOf({ offsets }: Pick<Lists, 'offsets'>): Lists {
  return { offsets, values: range(offsets[offsets.length - 1]) };
}

/** The same lists, with each value mapped, and left out where that gives a negative number. */
export function renumber(lists: Lists, numberOf: (value: number) => number): Lists {
  const [offsets, values] = [new Int32Array(lists.offsets.length), new Int32Array(lists.values.length)];
  let kept = 0;
  for (let list = 1; list < offsets.length; list++) {
    for (let at = lists.offsets[list - 1]; at < lists.offsets[list]; at++) {
      const number = numberOf(lists.values[at]);
      if (number >= 0) values[kept++] = number;
    }
    offsets[list] = kept;
  }
  return { offsets, values: kept < values.length ? values.slice(0, kept) : values };
}

/** For each list of `groups`, the `lists` that it names, joined. */
export function joinLists(lists: Lists, groups: Lists): Lists {
  const { offsets, values } = selectLists(lists, groups.values);
  return { offsets: take(offsets, groups.offsets), values };
}

/** The distinct row numbers in order of appearance, and each one's place among them. A negative number has place -1. */
export function distinctOf(rows: ArrayLike<number>): { distinct: Int32Array; places: Int32Array } {
  let count = 0;
  for (let at = 0; at < rows.length; at++) count = Math.max(count, rows[at] + 1);
  const placeOf = new Int32Array(count).fill(-1);
  const [distinct, places] = [
    new Int32Array(Math.min(count, rows.length)),
    new Int32Array(rows.length).fill(-1),
  ];
  let found = 0;
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    if (row < 0) continue;
    if (placeOf[row] < 0) distinct[(placeOf[row] = found++)] = row;
    places[at] = placeOf[row];
  }
  return { distinct: distinct.slice(0, found), places };
}

export function concatLists(all: Lists[]): Lists {
  const offsets = new Int32Array(all.reduce((count, lists) => count + listCount(lists), 1));
  let first = 0;
  for (const lists of all) {
    const shift = offsets[first];
    offsets.set(
      lists.offsets.map((offset) => shift + offset),
      first,
    );
    first += listCount(lists);
  }
  return { offsets, values: toLists(all.map(({ values }) => values)).values };
}
