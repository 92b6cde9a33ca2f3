// Turns clicks outside any impression into impressions.
import { IntBuffer, ListsBuilder, NumberBuffer, Random } from '@newsloom/core';
import type { Reading } from '../reading';
import type { Events } from './kinds';
import type { Slates } from './slates';

const WINDOW = 48 * 3600 * 1000;
const NEGATIVES = 19;
/** A reader who has clicked nearly everything gets fewer negatives. */
const MAX_DRAWS = 400;

/** The distinct articles among some clicks. */
class Pool {
  private readonly members: number[] = [];
  private readonly counts: Int32Array;
  private readonly places: Int32Array;

  constructor(articles: number) {
    [this.counts, this.places] = [new Int32Array(articles), new Int32Array(articles)];
  }

  has(article: number): boolean {
    return this.counts[article] > 0;
  }

  add(article: number): void {
    if (this.counts[article]++ === 0) this.places[article] = this.members.push(article) - 1;
  }

  remove(article: number): void {
    if (--this.counts[article] === 0) {
      this.swap(this.places[article], this.members.length - 1);
      this.members.pop();
    }
  }

  /** Uniformly and without repeats, by the first steps of a shuffle. */
  draw(random: Random, excluded: Set<number>): number[] {
    const drawn: number[] = [];
    for (let at = 0; at < Math.min(MAX_DRAWS, this.members.length) && drawn.length < NEGATIVES; at++) {
      this.swap(at, at + random.below(this.members.length - at));
      if (!excluded.has(this.members[at])) drawn.push(this.members[at]);
    }
    return drawn;
  }

  private swap(left: number, right: number): void {
    const { members, places } = this;
    [members[left], members[right]] = [members[right], members[left]];
    [places[members[left]], places[members[right]]] = [left, right];
  }
}

/**
 * Each click that is in no impression, at a random place among articles that others clicked in the 48 hours before. A click on any other article
 * gets no impression, since that alone would tell it from its negatives. `clicks` are rows in the order of time.
 */
export function sampledSlates(
  { readers, articles, times }: Events,
  clicks: Int32Array,
  slateOfRow: Int32Array,
  reading: Reading,
): Slates {
  const pool = new Pool(articles.reduce((most, article) => Math.max(most, article)) + 1);
  const clicked = Array.from(reading.readers.ids, () => new Set<number>());
  const [firstRows, candidates, labels] = [
    new IntBuffer(),
    new ListsBuilder(),
    new NumberBuffer<Uint8Array>(Uint8Array),
  ];
  // Like the split, this does not follow a run's seed.
  const random = new Random(1);
  let [oldest, earlier, reached] = [0, 0, 0];
  const isRepeat = new Uint8Array(times.length);
  for (const row of clicks) {
    for (; times[clicks[reached]] <= times[row]; reached++) {
      const click = clicks[reached];
      isRepeat[click] = Number(clicked[readers[click]].has(articles[click]));
      clicked[readers[click]].add(articles[click]);
    }
    for (; times[clicks[earlier]] < times[row]; earlier++) pool.add(articles[clicks[earlier]]);
    for (; times[clicks[oldest]] < times[row] - WINDOW; oldest++) pool.remove(articles[clicks[oldest]]);
    if (slateOfRow[row] >= 0 || isRepeat[row] || !pool.has(articles[row])) continue;
    const negatives = pool.draw(random, clicked[readers[row]]);
    if (negatives.length === 0) continue;
    firstRows.push(row);
    const slate = negatives.toSpliced(random.below(negatives.length + 1), 0, articles[row]);
    candidates.addList(slate);
    for (const article of slate) labels.push(Number(article === articles[row]));
  }
  const outside = clicks.filter((row) => slateOfRow[row] < 0).length;
  const isAlone = slateOfRow.every((slate) => slate < 0);
  if (isAlone) reading.candidates = 'sampled';
  const subject = isAlone ? 'The log has clicks alone. Each' : 'A click outside any impression';
  if (firstRows.length > 0)
    reading.notes.push(
      `${subject} is ranked against up to ${NEGATIVES} negatives, sampled from the articles that others clicked in the preceding 48 hours. Nobody was shown those.`,
    );
  reading.noteCount(
    outside - firstRows.length,
    `Clicks ${isAlone ? '' : 'outside any impression '}that are not ranked, since their own article could not have been sampled or no other could`,
  );
  return {
    ids: Array.from({ length: firstRows.length }, (_, slate) => `${isAlone ? '' : 'click-'}${slate + 1}`),
    firstRows: firstRows.toArray(),
    candidates: candidates.build(),
    labels: labels.toArray(),
  };
}
