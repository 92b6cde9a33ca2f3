import { checksumOf, isInputError } from '@newsloom/core';
import {
  TrainedModel,
  type LoadOptions,
  type NewArticle,
  type NewRule,
  type ReaderEvent as Feedback,
} from '@newsloom/recommender';
import {
  bucketOf,
  entriesOf,
  type Change,
  type Entry,
  type ReaderEvent,
  type Store,
} from '@newsloom/storage';
import { rm } from 'node:fs/promises';

/** A model's place in a log. It is saved with the model. */
interface Bookmark {
  position: number;
  /** Of the entry there, which tells this log from any other. */
  digest?: string;
  /** The model came with clicks up to this time, which the log may lack. */
  keptUntil: number;
  /** Some clicks are in the log alone. */
  isPartial: boolean;
  /** In a snapshot: the checksum of the model's file. */
  origin?: string;
}

/** Memory is freed, and a snapshot is due, after this many changes. */
const CHECKPOINT_CHANGES = 50_000;
/** As many as a history holds. */
const RECALLED_CLICKS = 1000;
const MAX_RECALLED_READERS = 200_000;

export const snapshotOf = (path: string): string => `${path}.snapshot`;

/** Of what an erasure leaves as it is. */
function digestOf({ position, change }: Entry, store: Store): string {
  return store.digestOf(
    `${position} ${JSON.stringify(change, ['type', 'time', 'article', 'articles', 'title', 'name', 'digest'])}`,
  );
}

/** The model's bookmark, if it is for this log. */
async function bookmarkIn(store: Store, model: TrainedModel): Promise<Bookmark | undefined> {
  const bookmark = model.bookmark as Bookmark | undefined;
  const [entry] = bookmark?.position ? await store.read(bookmark.position - 1, 1) : [];
  return entry && digestOf(entry, store) === bookmark?.digest ? bookmark : undefined;
}

/** The readers of a model whom some erasures name. */
function erasedBy(changes: Change[], model: TrainedModel, store: Store): string[] {
  const erasures = changes.filter((change) => change.type === 'erasure');
  if (erasures.length === 0) return [];
  const [digests, buckets] = [
    new Set(erasures.map(({ digest }) => digest)),
    new Set(erasures.map(({ bucket }) => bucket)),
  ];
  return model.readerIds.filter(
    (id) => (buckets.has(undefined) || buckets.has(bucketOf(id))) && digests.has(store.digestOf(id)),
  );
}

/** Keeps a model in step with a store's log. A start and a running service take the same path. Calls must not overlap. */
export class Follower {
  /** What has been applied since the latest snapshot. */
  private readonly unsaved: { changes: number; erasures: number } = { changes: 0, erasures: 0 };
  private uncompacted: number = 0;
  /** The readers whose histories are known to be whole. */
  private readonly recalled: Set<string> = new Set();

  private constructor(
    readonly model: TrainedModel,
    private readonly store: Store,
    private readonly bookmark: Bookmark,
    readonly file?: { path: string; checksum: string; hasSnapshot: boolean },
  ) {
    model.bookmark = bookmark;
  }

  static async of(model: TrainedModel, store: Store, file?: Follower['file']): Promise<Follower> {
    const start = { position: 0, keptUntil: model.info.trainedUntil, isPartial: false };
    return new Follower(
      model,
      store,
      { ...((await bookmarkIn(store, model)) ?? start), origin: undefined },
      file,
    );
  }

  /** From the snapshot beside a model's file, if it is of this model and this log, and else from the file. */
  static async open(path: string, store: Store, options: LoadOptions): Promise<Follower> {
    const checksum = await checksumOf(path);
    const snapshot = await TrainedModel.load(snapshotOf(path), options).catch((error) =>
      isInputError(error) ? undefined : Promise.reject(error),
    );
    if (snapshot && (await bookmarkIn(store, snapshot))?.origin === checksum)
      return Follower.of(snapshot, store, { path, checksum, hasSnapshot: true });
    snapshot?.dispose();
    const model = await TrainedModel.load(path, options);
    // It may hold readers who are erased by now.
    await rm(snapshotOf(path), { force: true }).catch(() => undefined);
    return Follower.of(model, store, { path, checksum, hasSnapshot: false });
  }

  get position(): number {
    return this.bookmark.position;
  }

  /** Also where the snapshot holds what should be gone. */
  get needsSnapshot(): boolean {
    const { file, unsaved } = this;
    return (
      file !== undefined &&
      (unsaved.changes >= CHECKPOINT_CHANGES || (file.hasSnapshot && unsaved.erasures > 0))
    );
  }

  /** Applies what the log has gained, and gives the errors of any articles that the model could not take. */
  async catchUp(until?: number): Promise<unknown[]> {
    const errors: unknown[] = [];
    for await (const page of entriesOf(this.store, this.position, until)) {
      errors.push(...(await this.apply(page.map(({ change }) => change))));
      const last = page[page.length - 1];
      Object.assign(this.bookmark, { position: last.position, digest: digestOf(last, this.store) });
      this.unsaved.changes += page.length;
      // Compacting takes longer the more readers there are, so a long replay does it less often.
      if (
        (this.uncompacted += page.length) >=
        Math.max(CHECKPOINT_CHANGES, Math.min(this.unsaved.changes / 2, 4 * CHECKPOINT_CHANGES))
      )
        await this.compact();
    }
    return errors;
  }

  /** Whether a reader's history may lack clicks that the log has. */
  mayLack(reader: string): boolean {
    return this.bookmark.isPartial && !this.recalled.has(reader);
  }

  /** Brings back what was dropped from memory while a reader was away. */
  async recall(reader: string, before: number = Infinity): Promise<void> {
    if (!this.mayLack(reader)) return;
    const clicks = (await this.store.clicksOf(reader, RECALLED_CLICKS)).filter(({ time }) => time < before);
    await this.model.record(
      clicks.reverse().map((click) => ({ ...this.feedbackOf(click), historyOnly: true })),
    );
    if (this.recalled.size >= MAX_RECALLED_READERS) this.recalled.clear();
    this.recalled.add(reader);
  }

  /** Drops from memory the readers who have long been away. */
  async compact(deletedBefore?: number): Promise<void> {
    const { bookmark } = this;
    this.uncompacted = 0;
    if ((await this.model.compact({ keptUntil: bookmark.keptUntil, deletedBefore })) === 0) return;
    bookmark.isPartial = true;
    this.recalled.clear();
  }

  async forgetBefore(time: number): Promise<void> {
    await this.compact(time);
    this.unsaved.erasures++;
  }

  async saveSnapshot(): Promise<void> {
    const { file, model, bookmark } = this;
    if (!file) return;
    if (this.uncompacted > 0) await this.compact();
    bookmark.origin = file.checksum;
    await model.save(snapshotOf(file.path));
    file.hasSnapshot = true;
    Object.assign(this.unsaved, { changes: 0, erasures: 0 });
  }

  /** For a model that has learned all that this one has followed, so that it goes on from here. */
  async handOver(model: TrainedModel): Promise<Follower> {
    for (const [id, rule] of this.model.rules) await model.setRule(id, rule);
    return new Follower(model, this.store, { ...this.bookmark, origin: undefined });
  }

  /** The model's state does not depend on the order of articles and events, so each kind goes in one batch. An erased reader's earlier events name nobody. */
  private async apply(changes: Change[]): Promise<unknown[]> {
    const { model } = this;
    const [articles, removed] = [new Map<string, NewArticle>(), new Set<string>()];
    const events: Feedback[] = [];
    for (const change of changes) {
      if (change.type === 'article') {
        articles.set(change.article.id, change.article);
        removed.delete(change.article.id);
      } else if (change.type === 'removal') removed.add(change.article);
      else if (change.type === 'rule') await model.setRule(change.name, change.rule as NewRule | null);
      else if (change.type !== 'erasure') events.push(this.feedbackOf(change));
    }
    for (const reader of erasedBy(changes, model, this.store)) await model.eraseReader(reader);
    this.unsaved.erasures += changes.filter(({ type }) => type === 'erasure').length;
    if (articles.size > 0) await model.warmUp();
    const errors = await this.addArticles(model.checkArticles([...articles.values()]));
    await model.record(events);
    await model.removeArticles([...removed].filter((id) => model.hasArticle(id)));
    return errors;
  }

  /** An article on which a user's part throws must not stop the log, so it is left out. */
  private async addArticles(articles: NewArticle[]): Promise<unknown[]> {
    try {
      await this.model.addArticles(articles);
      return [];
    } catch (error) {
      return articles.length === 1
        ? [error]
        : (await Array.fromAsync(articles, (article) => this.addArticles([article]))).flat();
    }
  }

  private feedbackOf(event: ReaderEvent): Feedback {
    const { trainedUntil } = this.model.info;
    const { reader = null, time, order } = event;
    // A model that was trained on the export must not count its events again.
    const historyOnly = event.trainedUntil !== trainedUntil && time <= trainedUntil;
    const articles =
      event.type === 'click' ? { clicked: [event.article] } : { shown: historyOnly ? [] : event.articles };
    return { reader, time: new Date(time), order, historyOnly, ...articles };
  }
}

/** Erases from a model every reader whom the store has erased, unless the model is from after that erasure. */
export async function applyErasures(model: TrainedModel, store: Store): Promise<void> {
  const erasures: Change[] = [];
  for await (const page of entriesOf(store, (await bookmarkIn(store, model))?.position))
    for (const { change } of page) if (change.type === 'erasure') erasures.push(change);
  for (const reader of erasedBy(erasures, model, store)) await model.eraseReader(reader);
}
