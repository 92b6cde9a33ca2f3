import { candidatesLabelled, listAt, range, toLists, type Impressions, type Lists } from '@newsloom/core';

/** Of a reader's clicks, this many of the latest are kept. */
const MAX_HISTORY_LENGTH = 1000;
const NONE = new Int32Array();

export interface ReadersSnapshot {
  /** By number; null for one who was erased. */
  ids: (string | null)[];
  histories: Lists;
  liked?: Lists;
  disliked?: Lists;
}

function followedBy(history: Int32Array, clicks: Int32Array): Int32Array {
  if (clicks.length === 0) return history;
  return toLists([history.filter((article) => !clicks.includes(article)), clicks]).values.slice(
    -MAX_HISTORY_LENGTH,
  );
}

/** The readers that a trained model knows, and what each has read. */
export class Readers {
  private readonly ids: (string | null)[];
  private readonly numbers: Map<string | null, number>;
  private readonly changed: Map<number, Int32Array> = new Map();

  constructor(private readonly stored: ReadersSnapshot) {
    this.ids = [...stored.ids];
    this.numbers = new Map(this.ids.map((id, number) => [id, number]));
  }

  /** A reader's history is the latest that the logs give, and then any clicks that it lacks. */
  static of(ids: readonly string[], logs: Impressions[]): Readers {
    const impressions = logs
      .flatMap((log) => Array.from(log.times, (time, at) => ({ log, at, time })))
      .sort((left, right) => left.time - right.time || 0);
    const latest = new Array<(typeof impressions)[number] | undefined>(ids.length);
    const clicks = ids.map(() => new Set<number>());
    for (const impression of impressions) {
      const { log, at } = impression;
      latest[log.readers[at]] = impression;
      for (const article of candidatesLabelled(log, at, 1)) clicks[log.readers[at]].add(article);
    }
    const given = (key: 'histories' | 'liked' | 'disliked'): Int32Array[] =>
      Array.from(latest, (last) =>
        last?.log[key] ? listAt(last.log[key], last.at).subarray(-MAX_HISTORY_LENGTH) : NONE,
      );
    const histories = given('histories').map((history, reader) => {
      const last = latest[reader];
      for (const article of last ? listAt(last.log.histories, last.at) : NONE) clicks[reader].delete(article);
      return followedBy(history, Int32Array.from(clicks[reader]));
    });
    const reactions = logs.some(({ liked }) => liked) && {
      liked: toLists(given('liked')),
      disliked: toLists(given('disliked')),
    };
    return new Readers({ ids: [...ids], histories: toLists(histories), ...reactions });
  }

  get known(): string[] {
    return this.ids.filter((id) => id !== null);
  }

  /** -1 for an unknown reader. */
  find(id: string | undefined): number {
    return id === undefined ? -1 : (this.numbers.get(id) ?? -1);
  }

  add(id: string): number {
    if (!this.numbers.has(id)) this.numbers.set(id, this.ids.push(id) - 1);
    return this.find(id);
  }

  history(reader: number): Int32Array {
    return this.changed.get(reader) ?? this.storedList('histories', reader);
  }

  /** Undefined where the log had no likes or dislikes. */
  reactions(key: 'liked' | 'disliked', readers: Int32Array): Lists | undefined {
    return this.stored[key] && toLists(Array.from(readers, (reader) => this.storedList(key, reader)));
  }

  click(reader: number, articles: Int32Array): void {
    if (articles.length > 0) this.changed.set(reader, followedBy(this.history(reader), articles));
  }

  /** The number is never used again. */
  erase(reader: number): void {
    this.numbers.delete(this.ids[reader]);
    this.changed.delete(reader);
    this.ids[reader] = null;
  }

  snapshot(): ReadersSnapshot {
    const all = range(this.ids.length);
    const histories = toLists(Array.from(all, (reader) => this.history(reader)));
    return {
      ids: this.ids,
      histories,
      liked: this.reactions('liked', all),
      disliked: this.reactions('disliked', all),
    };
  }

  private storedList(key: 'histories' | 'liked' | 'disliked', reader: number): Int32Array {
    const lists = this.stored[key];
    return lists && typeof this.stored.ids[reader] === 'string' && this.ids[reader] !== null
      ? listAt(lists, reader)
      : NONE;
  }
}
