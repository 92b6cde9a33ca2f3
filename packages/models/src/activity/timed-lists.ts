import { resized, type Lists } from '@newsloom/core';

/** Oldest first. */
export interface TimedArticles {
  articles: Int32Array;
  times: Float64Array;
}

export interface PackedLists {
  articles: Lists;
  times: Float64Array;
}

export const NO_ARTICLES: TimedArticles = { articles: new Int32Array(), times: new Float64Array() };

/** A list that moves, and arrays that are packed, get this much room. */
const GROWTH = 1.5;
/** A list is in the arrays from Start to End, and may grow up to Room. */
enum Bound {
  Start,
  End,
  Room,
  Count,
}

/**
 * By key, lists in order of time, which keep their latest `limit`. They share two arrays, since an object for each of a million
 * readers would take ten times the memory. A list that was given out never changes.
 */
export class TimedLists {
  /** Where a key's bounds are. */
  private readonly slots: Map<number, number> = new Map();
  private bounds: Int32Array = new Int32Array();
  private articles: Int32Array = NO_ARTICLES.articles;
  private times: Float64Array = NO_ARTICLES.times;
  private used: number = 0;

  constructor(private readonly limit: number) {}

  get keys(): Int32Array {
    return Int32Array.from(this.slots.keys());
  }

  has(key: number): boolean {
    return this.slots.has(key);
  }

  /** Its entries from `since` on. */
  get(key: number, since: number = -Infinity): TimedArticles {
    const slot = this.slots.get(key);
    if (slot === undefined) return NO_ARTICLES;
    const [start, end] = [this.firstFrom(slot, since), this.bounds[slot + Bound.End]];
    return { articles: this.articles.subarray(start, end), times: this.times.subarray(start, end) };
  }

  /** The times of its first and last entry, or none. */
  span(key: number): number[] {
    const { bounds, times } = this;
    const slot = this.slots.get(key);
    return slot === undefined ? [] : [times[bounds[slot + Bound.Start]], times[bounds[slot + Bound.End] - 1]];
  }

  delete(key: number): void {
    this.slots.delete(key);
  }

  set(key: number, { articles, times }: TimedArticles): void {
    this.delete(key);
    if (articles.length === 0) return;
    const slot = this.reserve(key, articles.length);
    this.articles.set(articles, this.bounds[slot + Bound.End]);
    this.times.set(times, this.bounds[slot + Bound.End]);
    this.extend(slot, articles.length);
  }

  /** After the entries up to `time`, or else at `index`. */
  insert(key: number, added: ArrayLike<number>, time: number, index?: number): void {
    if (index === undefined && !(this.span(key)[1] > time)) {
      const slot = this.reserve(key, added.length);
      const end = this.bounds[slot + Bound.End];
      this.articles.set(added, end);
      this.times.fill(time, end, end + added.length);
      return this.extend(slot, added.length);
    }
    const old = this.get(key);
    const place = index ?? old.times.findLastIndex((other) => other <= time) + 1;
    if (place === old.times.length) return this.insert(key, added, time);
    const length = old.times.length + added.length;
    const [articles, times] = [new Int32Array(length), new Float64Array(length).fill(time)];
    articles.set(added, place);
    for (const [target, source] of [
      [articles, old.articles],
      [times, old.times],
    ]) {
      target.set(source.subarray(0, place));
      target.set(source.subarray(place), place + added.length);
    }
    this.set(key, { articles, times });
  }

  /** The one change that lists which were given out do see. */
  replaceAll(value: number, other: number): void {
    for (let index = -1; (index = this.articles.indexOf(value, index + 1)) >= 0;)
      this.articles[index] = other;
  }

  /** Their space is freed when the arrays are next full. */
  dropBefore(time: number): void {
    for (const [key, slot] of this.slots)
      if ((this.bounds[slot + Bound.Start] = this.firstFrom(slot, time)) === this.bounds[slot + Bound.End])
        this.slots.delete(key);
  }

  /** A copy of some keys' lists, followed by `extra` places and, for each entry, `growth` - 1 more. */
  pack(keys: Int32Array, extra: number = 0, growth: number = 1): PackedLists {
    const { bounds } = this;
    const slots = keys.map((key) => this.slots.get(key) ?? -1);
    const offsets = new Int32Array(keys.length + 1);
    slots.forEach(
      (slot, index) =>
        (offsets[index + 1] =
          offsets[index] + (slot < 0 ? 0 : bounds[slot + Bound.End] - bounds[slot + Bound.Start])),
    );
    const length = Math.ceil(growth * offsets[keys.length]) + extra;
    const [values, times] = [new Int32Array(length), new Float64Array(length)];
    slots.forEach((slot, index) => {
      for (
        let to = offsets[index], from = slot < 0 ? 0 : bounds[slot + Bound.Start];
        to < offsets[index + 1];
        to++, from++
      ) {
        values[to] = this.articles[from];
        times[to] = this.times[from];
      }
    });
    return { articles: { offsets, values }, times };
  }

  /** Replaces all lists. It keeps the given arrays. */
  unpack(keys: Int32Array, { articles: { offsets, values }, times }: PackedLists): void {
    [this.articles, this.times, this.used] = [values, times, offsets[keys.length]];
    this.slots.clear();
    this.bounds = new Int32Array();
    keys.forEach((key, index) => {
      if (offsets[index] < offsets[index + 1])
        this.extend(
          this.addSlot(key, offsets[index], offsets[index + 1]),
          offsets[index + 1] - offsets[index],
        );
    });
  }

  private firstFrom(slot: number, time: number): number {
    let start = this.bounds[slot + Bound.Start];
    while (start < this.bounds[slot + Bound.End] && this.times[start] < time) start++;
    return start;
  }

  private extend(slot: number, count: number): void {
    const { bounds } = this;
    bounds[slot + Bound.End] += count;
    bounds[slot + Bound.Start] = Math.max(bounds[slot + Bound.Start], bounds[slot + Bound.End] - this.limit);
  }

  /** An empty list. */
  private addSlot(key: number, start: number, room: number): number {
    const slot = this.bounds.length;
    const bounds = (this.bounds = resized(this.bounds, slot + Bound.Count));
    bounds[slot + Bound.Start] = bounds[slot + Bound.End] = start;
    bounds[slot + Bound.Room] = room;
    this.slots.set(key, slot);
    return slot;
  }

  /** The key's slot, with room for `count` more. */
  private reserve(key: number, count: number): number {
    const slot = this.slots.get(key);
    const [start, end] =
      slot === undefined ? [0, 0] : [this.bounds[slot + Bound.Start], this.bounds[slot + Bound.End]];
    if (slot !== undefined && end + count <= this.bounds[slot + Bound.Room]) return slot;
    const size = Math.floor(GROWTH * (end - start)) + count;
    if (this.used + size > this.times.length) {
      const { keys } = this;
      this.unpack(keys, this.pack(keys, 4 * size, GROWTH));
      return this.reserve(key, count);
    }
    for (const array of [this.articles, this.times]) array.copyWithin(this.used, start, end);
    const moved = this.addSlot(key, this.used, (this.used += size));
    this.extend(moved, end - start);
    return moved;
  }
}
