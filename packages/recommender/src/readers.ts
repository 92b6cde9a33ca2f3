import {
  candidatesLabelled,
  groupByKey,
  listAt,
  range,
  take,
  toLists,
  type Dataset,
  type Impressions,
  type Lists,
  type ReaderHistories,
} from '@newsloom/core';
import { inserted, joinTimed, NO_ARTICLES, timedAt, type TimedArticles } from '@newsloom/models';

/** Of a reader's clicks, this many of the latest are kept. */
const MAX_HISTORY_LENGTH = 1000;

type Reaction = 'liked' | 'disliked';

export interface ReadersSnapshot extends Partial<Record<Reaction, Lists>> {
  /** By number; null for one who was erased. */
  ids: (string | null)[];
  histories: ReaderHistories;
}

/** For a log that gives histories: the latest that it gives of each reader, and then any clicks that this lacks. */
function fromImpressions(count: number, logs: Impressions[]): Omit<ReadersSnapshot, 'ids'> {
  const impressions = logs
    .flatMap((log) => Array.from(log.times, (time, index) => ({ log, index, time })))
    .sort((left, right) => left.time - right.time || 0);
  const latest = new Array<(typeof impressions)[number] | undefined>(count);
  const clickTimes = Array.from(latest, () => new Map<number, number>());
  for (const impression of impressions) {
    const { log, index, time } = impression;
    latest[log.readers[index]] = impression;
    for (const article of candidatesLabelled(log, index, 1))
      clickTimes[log.readers[index]].getOrInsert(article, Number.isNaN(time) ? -Infinity : time);
  }
  const given = (key: 'histories' | Reaction): Int32Array[] =>
    Array.from(latest, (last) => (last?.log[key] ? listAt(last.log[key], last.index) : NO_ARTICLES.articles));
  const histories = given('histories').map((history, reader) => {
    const clicks = clickTimes[reader];
    for (const article of history) clicks.delete(article);
    const times = new Float64Array(history.length + clicks.size).fill(-Infinity);
    times.set([...clicks.values()], history.length);
    return { articles: toLists([history, [...clicks.keys()]]).values, times };
  });
  const reactions = logs.some(({ liked }) => liked) && {
    liked: toLists(given('liked')),
    disliked: toLists(given('disliked')),
  };
  return { histories: joinTimed(histories), ...reactions };
}

function fromEvents(
  histories: ReaderHistories,
  { readerIds, reactions }: Dataset,
): Omit<ReadersSnapshot, 'ids'> {
  if (!reactions) return { histories };
  const { readers, articles, times, values } = reactions;
  const order = range(times.length).sort((left, right) => times[left] - times[right] || left - right);
  const [liked, disliked] = [1, -1].map((value) => {
    const places = groupByKey(
      order.map((row) => (values[row] === value ? readers[row] : -1)),
      readerIds.length,
    );
    return { offsets: places.offsets, values: take(articles, take(order, places.values)) };
  });
  return { histories, liked, disliked };
}

/** The readers that a trained model knows, and what each has read, in order of event time. */
export class Readers {
  private readonly ids: (string | null)[];
  private readonly numbers: Map<string | null, number>;
  private readonly changed: Map<number, TimedArticles> = new Map();

  constructor(private readonly stored: ReadersSnapshot) {
    this.ids = [...stored.ids];
    this.numbers = new Map(this.ids.map((id, number) => [id, number]));
  }

  /** As they are at the end of a data set, whose labelled impressions are `logs`. */
  static of(dataset: Dataset, logs: Impressions[]): Readers {
    const { readerIds, histories } = dataset;
    return new Readers({
      ids: [...readerIds],
      ...(histories ? fromEvents(histories, dataset) : fromImpressions(readerIds.length, logs)),
    });
  }

  get known(): string[] {
    return this.ids.filter((id) => id !== null);
  }

  /** -1 for an unknown reader. */
  find(id: string | undefined): number {
    return id === undefined ? -1 : (this.numbers.get(id) ?? -1);
  }

  add(id: string): number {
    return this.numbers.getOrInsertComputed(id, () => this.ids.push(id) - 1);
  }

  history(reader: number): TimedArticles {
    const { articles, times } =
      this.changed.get(reader) ??
      (this.isStored(reader) ? timedAt(this.stored.histories, reader) : NO_ARTICLES);
    return { articles: articles.subarray(-MAX_HISTORY_LENGTH), times: times.subarray(-MAX_HISTORY_LENGTH) };
  }

  /** Undefined where the log had no likes or dislikes. */
  reactions(key: Reaction, reader: number): Int32Array | undefined {
    const lists = this.stored[key];
    return (
      lists &&
      (this.isStored(reader) ? listAt(lists, reader).subarray(-MAX_HISTORY_LENGTH) : NO_ARTICLES.articles)
    );
  }

  /** An article stands where its latest click does. Clicks at one time are ordered by the articles' `ids`. */
  click(reader: number, article: number, time: number, ids: readonly string[]): void {
    let history = this.history(reader);
    const { articles, times } = history;
    const last = articles.lastIndexOf(article);
    if (times[last] >= time) return;
    if (last >= 0)
      history = {
        articles: articles.filter((other) => other !== article),
        times: times.filter((_, index) => articles[index] !== article),
      };
    const previous = history.times.findLastIndex(
      (other, index) => other < time || (other === time && ids[history.articles[index]] < ids[article]),
    );
    this.changed.set(reader, inserted(history, previous + 1, [article], time, MAX_HISTORY_LENGTH));
  }

  /** The number is never used again. */
  erase(reader: number): void {
    this.numbers.delete(this.ids[reader]);
    this.changed.delete(reader);
    this.ids[reader] = null;
  }

  snapshot(): ReadersSnapshot {
    const { ids } = this;
    const listsOf = (key: Reaction): Lists | undefined =>
      this.stored[key] && toLists(ids.map((_, reader) => this.reactions(key, reader) ?? []));
    return {
      ids,
      histories: joinTimed(ids.map((_, reader) => this.history(reader))),
      liked: listsOf('liked'),
      disliked: listsOf('disliked'),
    };
  }

  private isStored(reader: number): boolean {
    return typeof this.stored.ids[reader] === 'string' && this.ids[reader] !== null;
  }
}
