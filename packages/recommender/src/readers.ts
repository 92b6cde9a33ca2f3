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
import { NO_ARTICLES, TimedLists, type TimedArticles } from '@newsloom/models';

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
  const articles = toLists(histories.map((history) => history.articles));
  const times = new Float64Array(articles.values.length);
  histories.forEach((history, reader) => times.set(history.times, articles.offsets[reader]));
  return { histories: { articles, times }, ...reactions };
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
  private readonly numbers: Map<string, number> = new Map();
  private readonly histories: TimedLists = new TimedLists(MAX_HISTORY_LENGTH);
  private readonly stored: Pick<ReadersSnapshot, Reaction>;

  constructor({ ids, histories, ...reactions }: ReadersSnapshot) {
    [this.ids, this.stored] = [[...ids], reactions];
    this.histories.unpack(range(ids.length), histories);
    ids.forEach((id, number) => (id === null ? this.histories.delete(number) : this.numbers.set(id, number)));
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
    return this.histories.get(reader);
  }

  /** Undefined where the log had no likes or dislikes. */
  reactions(key: Reaction, reader: number): Int32Array | undefined {
    const lists = this.stored[key];
    return (
      lists &&
      (this.ids[reader] && reader < lists.offsets.length - 1
        ? listAt(lists, reader).subarray(-MAX_HISTORY_LENGTH)
        : NO_ARTICLES.articles)
    );
  }

  /** An article stands where its latest click does. Clicks at one time are ordered by the articles' `ids`. */
  click(reader: number, article: number, time: number, ids: readonly string[]): void {
    const old = this.history(reader);
    const last = old.articles.lastIndexOf(article);
    if (old.times[last] >= time) return;
    if (last >= 0) this.keep(reader, (index) => old.articles[index] !== article);
    const { articles, times } = last >= 0 ? this.history(reader) : old;
    const previous = times.findLastIndex(
      (other, index) => other < time || (other === time && ids[articles[index]] < ids[article]),
    );
    this.histories.insert(reader, [article], time, previous + 1);
  }

  /** The number is never used again. */
  erase(reader: number): void {
    this.numbers.delete(this.ids[reader] ?? '');
    this.histories.delete(reader);
    this.ids[reader] = null;
  }

  /** Drops the clicks that lie strictly between two times. */
  dropClicks(after: number, before: number): void {
    for (const reader of this.histories.keys) {
      const [first, last] = this.histories.span(reader);
      if (first >= before || last <= after) continue;
      const { times } = this.history(reader);
      this.keep(reader, (index) => !(times[index] > after && times[index] < before));
    }
  }

  /** Those without likes or dislikes, whose clicks all lie strictly between two times. */
  within(after: number, before: number): number[] {
    return [...this.numbers.values()].filter((reader) => {
      const [first, last] = this.histories.span(reader);
      const isWithin = first === undefined || (first > after && last < before);
      return (
        isWithin && !this.reactions('liked', reader)?.length && !this.reactions('disliked', reader)?.length
      );
    });
  }

  snapshot(): ReadersSnapshot {
    const { ids } = this;
    const listsOf = (key: Reaction): Lists | undefined =>
      this.stored[key] && toLists(ids.map((_, reader) => this.reactions(key, reader) ?? []));
    return {
      ids,
      histories: this.histories.pack(range(ids.length)),
      liked: listsOf('liked'),
      disliked: listsOf('disliked'),
    };
  }

  private keep(reader: number, isKept: (index: number) => boolean): void {
    const { articles, times } = this.history(reader);
    this.histories.set(reader, {
      articles: articles.filter((_, index) => isKept(index)),
      times: times.filter((_, index) => isKept(index)),
    });
  }
}
