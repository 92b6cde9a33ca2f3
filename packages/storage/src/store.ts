/** An impression or a click. Erasing its reader takes away `id`, `reader` and `impression`. */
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
} & (
  | { type: 'impression'; articles: string[]; propensities?: number[] }
  | { type: 'click'; article: string; impression?: string }
);

export type Change =
  | ReaderEvent
  | { type: 'article'; article: { id: string; title: string } }
  | { type: 'removal'; article: string }
  | { type: 'erasure'; digest: string };

/** A change and its place in the log. Positions rise, and may have gaps. */
export interface Entry {
  position: number;
  change: Change;
}

/** The store cannot be written, as with a full disk. */
export class StoreError extends Error {
  override readonly name: string = 'StoreError';

  constructor(cause: Error) {
    super(`The database cannot be written: ${cause.message}.`, { cause });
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
  /** Up to `limit` entries that come after a position. The log begins after 0. */
  read(after: number, limit: number): Promise<Entry[]>;
  /** Resolves when all that was appended would outlive a power cut. */
  flush(): Promise<void>;
  /** Throws a StoreError if a write would fail now. */
  probe(): Promise<void>;
  close(): Promise<void>;
}

const PAGE_SIZE = 2000;

/** The rest of the log, a page at a time. */
export async function* entriesOf(store: Store, after: number = 0): AsyncGenerator<Entry[]> {
  for (
    let page;
    (page = await store.read(after, PAGE_SIZE)).length > 0;
    after = page[page.length - 1].position
  )
    yield page;
}
