/** Numbers in a slot: an id's bytes, four to a number, and its row plus 1. */
const SLOT = 4;
const MAX_PACKED_BYTES = 12;
const [SPACE, HYPHEN, ZERO] = [32, 45, 48];

/** Reads ids between spaces. A large log has 100 million, and making a string of each would take most of its time. */
export class IdLists {
  /** Of the list that was read last: each id's row, and its label, or -1 where it has none. */
  rows: Int32Array = new Int32Array();
  labels: Int8Array = new Int8Array();
  private bytes: Buffer = Buffer.alloc(0);
  private words: DataView = new DataView(this.bytes.buffer);
  private slots: Int32Array = new Int32Array(SLOT * 1024);
  private count: number = 0;

  constructor(private readonly rowOfId: (id: string) => number) {}

  /** Gives the number of ids. With `hasLabels`, a -0 or -1 at the end of one is its label. */
  read(text: string, hasLabels: boolean): number {
    if (3 * text.length + MAX_PACKED_BYTES > this.bytes.length) {
      this.bytes = Buffer.alloc(6 * text.length + MAX_PACKED_BYTES);
      this.words = new DataView(this.bytes.buffer, this.bytes.byteOffset);
      [this.rows, this.labels] = [new Int32Array(2 * text.length), new Int8Array(2 * text.length)];
    }
    const { bytes, rows, labels } = this;
    const length = bytes.write(text);
    bytes[length] = SPACE;
    let count = 0;
    for (let start = 0, end = 0; start < length; start = ++end) {
      while (bytes[end] > SPACE) end++;
      if (end === start) continue;
      const hasLabel =
        hasLabels && end - start > 2 && bytes[end - 2] === HYPHEN && (bytes[end - 1] & ~1) === ZERO;
      labels[count] = hasLabel ? bytes[end - 1] - ZERO : -1;
      rows[count++] = this.rowOf(start, hasLabel ? end - 2 : end);
    }
    return count;
  }

  private rowOf(start: number, end: number): number {
    if (end - start > MAX_PACKED_BYTES) return this.rowOfId(this.bytes.toString('utf8', start, end));
    const first = this.wordAt(start, end);
    const second = this.wordAt(start + 4, end);
    const third = this.wordAt(start + 8, end);
    const slot = this.slotOf(first, second, third);
    if (this.slots[slot + 3] !== 0) return this.slots[slot + 3] - 1;
    const row = this.rowOfId(this.bytes.toString('utf8', start, end));
    this.slots.set([first, second, third, row + 1], slot);
    if (2 * SLOT * ++this.count > this.slots.length) this.grow();
    return row;
  }

  /** Four bytes, with zeros from `end` on. */
  private wordAt(at: number, end: number): number {
    if (at >= end) return 0;
    return this.words.getInt32(at, true) & (-1 >>> (8 * Math.max(0, 4 - (end - at))));
  }

  /** The slot that holds the id, or the empty one where it belongs. */
  private slotOf(first: number, second: number, third: number): number {
    const { slots } = this;
    const mixed = Math.imul(first, 0x21f0aaad) + Math.imul(second, 0x735a2d97) + Math.imul(third, 0x01000193);
    let slot = (Math.imul(mixed ^ (mixed >>> 15), 0x9e3779b9) >>> (Math.clz32(slots.length) + 1)) & -SLOT;
    while (
      slots[slot + 3] !== 0 &&
      (slots[slot] !== first || slots[slot + 1] !== second || slots[slot + 2] !== third)
    )
      slot = (slot + SLOT) & (slots.length - 1);
    return slot;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    for (let slot = 0; slot < old.length; slot += SLOT)
      if (old[slot + 3] !== 0)
        this.slots.set(old.subarray(slot, slot + SLOT), this.slotOf(old[slot], old[slot + 1], old[slot + 2]));
  }
}
