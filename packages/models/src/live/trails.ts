import { listAt, toLists, type Feedback, type Lists } from '@newsloom/core';

/** Of each reader, this many of the latest are kept. */
const MAX = { shown: 400, clicked: 100 };

/** Oldest first. */
export interface Trail {
  articles: Int32Array;
  times: Float64Array;
}

export interface TrailsSnapshot {
  readers: Int32Array;
  articles: Lists;
  times: Float64Array;
}

const EMPTY: Trail = { articles: new Int32Array(), times: new Float64Array() };

/** One kind of feedback, by reader. */
export class Trails {
  private byReader: Map<number, Trail> = new Map();

  constructor(private readonly kind: keyof typeof MAX) {}

  of(reader: number): Trail {
    return this.byReader.get(reader) ?? EMPTY;
  }

  add({ reader, time, [this.kind]: all }: Feedback): void {
    if (reader < 0 || all.length === 0) return;
    const [old, added] = [this.of(reader), all.subarray(-MAX[this.kind])];
    const length = Math.min(MAX[this.kind], old.articles.length + added.length);
    const dropped = old.articles.length + added.length - length;
    const trail =
      length === old.articles.length
        ? old
        : { articles: new Int32Array(length), times: new Float64Array(length) };
    trail.articles.set(old.articles.subarray(dropped));
    trail.times.set(old.times.subarray(dropped));
    trail.articles.set(added, length - added.length);
    trail.times.fill(time, length - added.length);
    this.byReader.set(reader, trail);
  }

  forget(reader: number): void {
    this.byReader.delete(reader);
  }

  snapshot(): TrailsSnapshot {
    const trails = [...this.byReader.values()];
    const articles = toLists(trails.map((trail) => trail.articles));
    const times = new Float64Array(articles.values.length);
    trails.forEach((trail, at) => times.set(trail.times, articles.offsets[at]));
    return { readers: Int32Array.from(this.byReader.keys()), articles, times };
  }

  restore({ readers, articles, times }: TrailsSnapshot): void {
    const trailAt = (at: number): Trail => ({
      articles: listAt(articles, at),
      times: times.subarray(articles.offsets[at], articles.offsets[at + 1]),
    });
    this.byReader = new Map(Array.from(readers, (reader, at) => [reader, trailAt(at)]));
  }
}
