import type { Eligibility, Feedback } from '@newsloom/core';
import { Leaderboard } from './leaderboard';

export const HOUR = 3_600_000;
export const HALF_LIVES = [0.2, 1, 6, 36].map((hours) => hours * HOUR);

/** A record's first fields are times. Then come clicks, exposures and expected clicks for each half-life. */
export enum Field {
  Updated,
  FirstShown,
  LastShown,
  LastClicked,
  Counts,
}
export enum Count {
  Clicks,
  Exposures,
  Expected,
}
const COUNTS = 3;
const RECORD_LENGTH = Field.Counts + COUNTS * HALF_LIVES.length;

export interface CountsSnapshot {
  articles: Int32Array;
  records: Float64Array;
  totals: ClickCounts['totals'];
}

export function countIn(record: Float64Array, scale: number, count: Count): number {
  return record[Field.Counts + COUNTS * scale + count];
}

/** ln((1 + clicks / prior) / (1 + expected clicks / prior)^power). At power 0, it goes by clicks alone. */
export function logLift(record: Float64Array, scale: number, prior: number, power: number = 1): number {
  return (
    Math.log1p(countIn(record, scale, Count.Clicks) / prior) -
    power * Math.log1p(countIn(record, scale, Count.Expected) / prior)
  );
}

/** An order of articles. It must not change as time passes, and more feedback may only move an article up. */
export type Order = (record: Float64Array) => number;

/** By a decayed count: its logarithm, brought to time 0, and rounded so that the order of additions cannot break a tie. */
const byCount = (count: Count): Order[] =>
  HALF_LIVES.map(
    (halfLife, scale) => (record) =>
      Math.round(1e6 * (Math.log2(countIn(record, scale, count)) + record[Field.Updated] / halfLife)),
  );

/** One for each of HALF_LIVES. */
export const [BY_CLICKS, BY_EXPOSURES] = [Count.Clicks, Count.Exposures].map(byCount);
export const BY_FIRST_SHOWN: Order = (record) => record[Field.FirstShown];

/** Each article's clicks and exposures, decayed at several rates. The order in which feedback is added makes no difference. */
export class ClickCounts {
  private totals: Record<'clicks' | 'impressions' | 'latest', number>;
  /** Only for articles that were shown or clicked. */
  private records: Map<number, Float64Array> = new Map();
  private readonly leaderboards: Map<Order, Leaderboard> = new Map();
  private readonly reading: Float64Array = new Float64Array(RECORD_LENGTH);

  /** With a `base`, it starts from those counts, and leaves them as they are. */
  constructor(private readonly base?: ClickCounts) {
    this.totals = { clicks: 1, impressions: 1, latest: 0, ...base?.totals };
  }

  /** The time of the latest feedback. */
  get latest(): number {
    return this.totals.latest;
  }

  get articles(): number[] {
    const { base, records } = this;
    return [
      ...(base?.records.keys() ?? []),
      ...records.keys().filter((article) => !base?.records.has(article)),
    ];
  }

  /** NaN for an article that was never shown or clicked. */
  firstShown(article: number): number {
    return this.recordOf(article)?.[Field.FirstShown] ?? NaN;
  }

  /** NaN for an article that was never clicked. */
  lastClicked(article: number): number {
    return this.recordOf(article)?.[Field.LastClicked] ?? NaN;
  }

  /** The first `count` eligible articles in an order. `ids` are the catalogue's. */
  leaders(order: Order, ids: readonly string[], count: number, isEligible: Eligibility): number[] {
    return this.leaderboard(order, ids).top(count, isEligible, () => this.articles);
  }

  add({ time, shown, clicked }: Feedback): void {
    const { totals } = this;
    // By chance, an impression's usual number of clicks would fall evenly on its articles.
    const expected = (totals.impressions > 1 ? totals.clicks / totals.impressions : 1) / shown.length;
    for (const article of shown) this.count(article, time, Field.LastShown, [0, 1, expected]);
    for (const article of clicked) this.count(article, time, Field.LastClicked, [1, 0, 0]);
    totals.latest = Math.max(totals.latest, time);
  }

  /** Moves the usual number of clicks for an impression. That depends on the order, so only a log in order of time may do it. */
  learnClickRate({ shown, clicked }: Feedback): void {
    this.totals.clicks += clicked.length;
    this.totals.impressions += Number(shown.length > 0);
  }

  /** Adds another record's counts, times `factor`. */
  merge(article: number, other: Float64Array, factor: number): void {
    const [record, added] = [this.writable(article, other[Field.Updated]), other.slice()];
    decay(added, record[Field.Updated]);
    for (let field: number = Field.Counts; field < RECORD_LENGTH; field++)
      record[field] += factor * added[field];
  }

  /** An article's record as it stands at `time`, with NaN for what never happened. It holds until the next call. */
  at(article: number, time: number): Float64Array {
    const { reading } = this;
    const record = this.recordOf(article);
    if (!record) return reading.fill(NaN, 0, Field.Counts).fill(0, Field.Counts);
    reading.set(record);
    decay(reading, time);
    return reading;
  }

  snapshot(): CountsSnapshot {
    const records = new Float64Array(RECORD_LENGTH * this.records.size);
    [...this.records.values()].forEach((record, at) => records.set(record, RECORD_LENGTH * at));
    return { articles: Int32Array.from(this.records.keys()), records, totals: { ...this.totals } };
  }

  restore({ articles, records, totals }: CountsSnapshot): void {
    this.totals = { ...totals };
    this.leaderboards.clear();
    this.records = new Map(
      Array.from(articles, (article, at) => [
        article,
        records.slice(RECORD_LENGTH * at, RECORD_LENGTH * (at + 1)),
      ]),
    );
  }

  private leaderboard(order: Order, ids: readonly string[]): Leaderboard {
    const keyOf = (article: number): number => order(this.recordOf(article) as Float64Array);
    return this.leaderboards.getOrInsertComputed(
      order,
      () =>
        new Leaderboard(keyOf, ids, this.base?.leaderboard(order, ids).current() ?? [], this.records.keys()),
    );
  }

  private recordOf(article: number): Float64Array | undefined {
    return this.records.get(article) ?? this.base?.records.get(article);
  }

  /** The record, brought forward to `time`. */
  private writable(article: number, time: number): Float64Array {
    const record = this.records.getOrInsertComputed(
      article,
      () =>
        this.recordOf(article)?.slice() ??
        new Float64Array(RECORD_LENGTH)
          .fill(time, 0, Field.LastShown)
          .fill(NaN, Field.LastShown, Field.Counts),
    );
    decay(record, time);
    for (const { changed } of this.leaderboards.values()) changed.add(article);
    return record;
  }

  private count(article: number, time: number, last: Field, amounts: number[]): void {
    const record = this.writable(article, time);
    record[Field.FirstShown] = Math.min(record[Field.FirstShown], time);
    if (!(record[last] > time)) record[last] = time;
    for (let scale = 0; scale < HALF_LIVES.length; scale++) {
      // Feedback that arrives late has decayed already.
      const weight =
        time < record[Field.Updated] ? 2 ** ((time - record[Field.Updated]) / HALF_LIVES[scale]) : 1;
      for (let count = 0; count < COUNTS; count++)
        record[Field.Counts + COUNTS * scale + count] += weight * amounts[count];
    }
  }
}

function decay(record: Float64Array, time: number): void {
  const elapsed = time - record[Field.Updated];
  if (!(elapsed > 0)) return;
  record[Field.Updated] = time;
  for (let scale = 0; scale < HALF_LIVES.length; scale++) {
    const factor = Math.exp((-Math.LN2 * elapsed) / HALF_LIVES[scale]);
    for (let count = 0; count < COUNTS; count++) record[Field.Counts + COUNTS * scale + count] *= factor;
  }
}
