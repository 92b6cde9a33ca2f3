import { setImmediate } from 'node:timers/promises';

/** An impression or a click. Erasing its reader takes away `id`, `reader`, `impression` and `answer`. */
export type ReaderEvent = {
  /** An event whose id the store has is not appended again. */
  id?: string;
  reader?: string;
  /** Epoch milliseconds. */
  time: number;
  /** Among events that got the same time on arrival. */
  order?: number;
  /** The end of training of the model that was being served, which therefore had not learned from it. */
  trainedUntil: number;
  /** The id of the answer that the reader saw. */
  answer?: string;
} & (
  | { type: 'impression'; articles: string[]; propensities?: number[] }
  | { type: 'click'; article: string; impression?: string }
);

export type Change =
  | ReaderEvent
  | { type: 'article'; article: { id: string; title: string } }
  | { type: 'removal'; article: string }
  | { type: 'rule'; name: string; rule: object | null }
  | { type: 'erasure'; digest: string; bucket?: number };

/** A change and its place in the log. Positions rise in the order of commits, and may have gaps. */
export interface Entry {
  position: number;
  change: Change;
}

/** The store cannot be reached or written, as with a full disk. */
export class StoreError extends Error {
  override readonly name: string = 'StoreError';

  constructor(cause: Error) {
    super(
      `The database cannot be written: ${(cause.message || (cause as NodeJS.ErrnoException).code)?.replace(/\.$/, '')}.`,
      { cause },
    );
  }
}

/** The log of all that has happened since a model was trained. */
export interface Store {
  /** Appends all of them or none, and gives those that were new. */
  append(changes: Change[]): Promise<Change[]>;
  /** Takes the reader's name off their events, and appends an erasure. */
  erase(reader: string): Promise<void>;
  /** How an erasure names a reader. Without the store's key, no list of ids can reverse it. */
  digestOf(reader: string): string;
  /** The `limit` entries that come after a position, or all that are left. The log begins after 0. */
  read(after: number, limit: number): Promise<Entry[]>;
  /** The position of the last entry before the first event from `time` on. Without a time, that of the log's last entry. */
  positionAt(time?: number): Promise<number>;
  /** A reader's latest `limit` clicks. */
  clicksOf(reader: string, limit: number): Promise<ReaderEvent[]>;
  /** Deletes the events from before a time, and counts them. */
  deleteBefore(time: number): Promise<number>;
  /** Resolves when all that was appended would outlive a power cut. */
  flush(): Promise<void>;
  /** Throws a StoreError if a write would fail now. */
  probe(): Promise<void>;
  close(): Promise<void>;
}

/** One of 256 groups of ids. An erasure names it, so that the digests of the others need not be tried. */
export function bucketOf(reader: string): number {
  let sum = 0;
  for (let index = 0; index < reader.length; index++) sum = (31 * sum + reader.charCodeAt(index)) % 256;
  return sum;
}

export const PAGE_SIZE = 2000;

/** The log after one position and up to another, a page at a time. Other work gets a turn between full pages. */
export async function* entriesOf(
  store: Store,
  after: number = 0,
  until: number = Infinity,
): AsyncGenerator<Entry[]> {
  while (after < until) {
    const page = (await store.read(after, Math.min(PAGE_SIZE, until - after))).filter(
      ({ position }) => position <= until,
    );
    if (page.length > 0) yield page;
    if (page.length < PAGE_SIZE) return;
    after = await setImmediate(page[page.length - 1].position);
  }
}
