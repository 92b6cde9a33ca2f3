import { listAt, toLists, type Lists } from '@newsloom/core';

/** Oldest first. */
export interface TimedArticles {
  articles: Int32Array;
  times: Float64Array;
}

export interface ReaderLogSnapshot {
  readers: Int32Array;
  articles: Lists;
  times: Float64Array;
}

export const NO_ARTICLES: TimedArticles = { articles: new Int32Array(), times: new Float64Array() };

/** A copy with `added` put in at `index`, cut to its latest `limit`. */
export function inserted(
  old: TimedArticles,
  index: number,
  added: ArrayLike<number>,
  time: number,
  limit: number,
): TimedArticles {
  const length = old.articles.length + added.length;
  const [articles, times] = [new Int32Array(length), new Float64Array(length).fill(time)];
  articles.set(added, index);
  for (const [target, source] of [
    [articles, old.articles],
    [times, old.times],
  ]) {
    target.set(source.subarray(0, index));
    target.set(source.subarray(index), index + added.length);
  }
  return { articles: articles.subarray(-limit), times: times.subarray(-limit) };
}

export function joinTimed(all: TimedArticles[]): { articles: Lists; times: Float64Array } {
  const articles = toLists(all.map((entry) => entry.articles));
  const times = new Float64Array(articles.values.length);
  all.forEach((entry, index) => times.set(entry.times, articles.offsets[index]));
  return { articles, times };
}

export function timedAt(
  { articles, times }: Omit<ReaderLogSnapshot, 'readers'>,
  index: number,
): TimedArticles {
  return {
    articles: listAt(articles, index),
    times: times.subarray(articles.offsets[index], articles.offsets[index + 1]),
  };
}

/** For each reader, the latest `limit` articles that they were shown, or that they clicked. */
export class ReaderLog {
  private byReader: Map<number, TimedArticles> = new Map();

  /** With a `base`, it starts from that log, and leaves it as it is. */
  constructor(
    private readonly limit: number,
    private readonly base?: ReaderLog,
  ) {}

  of(reader: number): TimedArticles {
    return this.byReader.get(reader) ?? this.base?.of(reader) ?? NO_ARTICLES;
  }

  add(reader: number, articles: Int32Array, time: number): void {
    if (reader < 0 || articles.length === 0) return;
    const old = this.of(reader);
    const index = old.times.findLastIndex((other) => other <= time) + 1;
    this.byReader.set(reader, inserted(old, index, articles, time, this.limit));
  }

  forget(reader: number): void {
    this.byReader.delete(reader);
  }

  /** Replaces a value by -1 wherever it stands. */
  anonymise(value: number): void {
    for (const { articles } of this.byReader.values())
      for (let index; (index = articles.indexOf(value)) >= 0;) articles[index] = -1;
  }

  snapshot(): ReaderLogSnapshot {
    return { readers: Int32Array.from(this.byReader.keys()), ...joinTimed([...this.byReader.values()]) };
  }

  restore(snapshot: ReaderLogSnapshot): void {
    this.byReader = new Map(
      Array.from(snapshot.readers, (reader, index) => [reader, timedAt(snapshot, index)]),
    );
  }
}
