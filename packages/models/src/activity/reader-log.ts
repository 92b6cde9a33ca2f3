import { TimedLists, type PackedLists, type TimedArticles } from './timed-lists';

export interface ReaderLogSnapshot extends PackedLists {
  readers: Int32Array;
}

/** For each reader, the latest `limit` articles that they were shown, or that they clicked. Those before `horizon()` are forgotten. */
export class ReaderLog {
  private readonly lists: TimedLists;

  /** With a `base`, it starts from that log, and leaves it as it is. */
  constructor(
    limit: number,
    private readonly horizon: () => number,
    private readonly base?: ReaderLog,
  ) {
    this.lists = new TimedLists(limit);
  }

  of(reader: number): TimedArticles {
    const { lists } = this.base && !this.lists.has(reader) ? this.base : this;
    return lists.get(reader, this.horizon());
  }

  has(reader: number): boolean {
    return this.lists.has(reader);
  }

  add(reader: number, articles: Int32Array, time: number): void {
    if (reader < 0 || articles.length === 0) return;
    if (this.base && !this.lists.has(reader)) this.lists.set(reader, this.of(reader));
    this.lists.insert(reader, articles, time);
  }

  /** Frees what is forgotten. */
  compact(): void {
    this.lists.dropBefore(this.horizon());
  }

  forget(reader: number): void {
    this.lists.delete(reader);
  }

  /** Replaces a value by -1 wherever it stands. */
  anonymise(value: number): void {
    this.lists.replaceAll(value, -1);
  }

  snapshot(): ReaderLogSnapshot {
    const readers = this.lists.keys;
    return { readers, ...this.lists.pack(readers) };
  }

  restore(snapshot: ReaderLogSnapshot): void {
    this.lists.unpack(snapshot.readers, snapshot);
  }
}
