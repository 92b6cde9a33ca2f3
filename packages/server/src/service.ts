import { Mutex } from '@newsloom/core';
import {
  ORDERS,
  type LoadOptions,
  type NewArticle,
  type Rule,
  type TrainedModel,
} from '@newsloom/recommender';
import { StoreError, type Change, type Store } from '@newsloom/storage';
import DataLoader from 'dataloader';
import type { FastifyBaseLogger } from 'fastify';
import { setTimeout } from 'node:timers/promises';
import { Arms } from './arms';
import type { GivenEvent } from './schemas';
import type { Split } from './split';

const DAY = 86_400_000;
/** How often the service looks for other services' changes, at its models' files, and for events past the retention. */
const EVERY_MILLISECONDS = { follow: 200, files: 1000, retention: 3_600_000 };
/** So many requests' events may share a transaction. */
const MAX_IN_BATCH = 64;

/** Takes changes. Each is written to the store first, and reaches the models only from there. */
export class Service {
  readonly arms: Arms;
  /** From when the models have caught up, until it closes. */
  isReady: boolean = false;
  private readonly writer: Mutex = new Mutex();
  /** The events that arrive during one write go into the next together. */
  private readonly recorder: DataLoader<Change[], Change[]>;
  private readonly stopping: AbortController = new AbortController();
  private readonly chores: Promise<void>[] = [];
  /** The store's latest error, until a write succeeds. */
  private failure?: StoreError;
  /** The time and order that the latest event without a time got. */
  private arrival: { time: number; order: number } = { time: 0, order: 0 };

  constructor(
    readonly store: Store,
    readonly split: Split,
    private readonly log: FastifyBaseLogger,
    options: LoadOptions,
  ) {
    this.arms = new Arms(store, log, options);
    this.recorder = new DataLoader(
      async (batches) => {
        const fresh = new Set(await this.write(() => store.append(batches.flat())));
        return batches.map((changes) => changes.filter((change) => fresh.has(change)));
      },
      { cache: false, maxBatchSize: MAX_IN_BATCH, batchScheduleFn: (run) => void this.writer.run(run) },
    );
  }

  /** Brings each arm's model up to the end of the log, and keeps it there. */
  async start(models: Record<string, TrainedModel | string>, retainDays?: number): Promise<void> {
    const { arms, store } = this;
    for (const { name } of this.split.arms) await arms.add(name, models[name]);
    this.isReady = true;
    this.repeat(EVERY_MILLISECONDS.follow, async () => {
      for (const error of await arms.catchUp()) this.log.error({ err: error }, 'An article was left out');
    });
    this.repeat(EVERY_MILLISECONDS.files, async () => {
      await this.problem();
      await arms.swapChanged();
      await arms.saveSnapshots();
    });
    if (retainDays !== undefined)
      this.repeat(EVERY_MILLISECONDS.retention, async () => {
        const time = Date.now() - retainDays * DAY;
        this.log.info({ events: await store.deleteBefore(time) }, 'Events past the retention were deleted');
        await arms.forgetBefore(time);
      });
  }

  /** Why changes cannot be taken, if they cannot. */
  async problem(): Promise<string | undefined> {
    if (this.failure) await this.write(() => this.store.probe()).catch(() => undefined);
    return this.failure?.message;
  }

  /** The model that answers a reader. */
  modelFor(reader: string | undefined): Promise<TrainedModel> {
    return this.arms.modelFor(this.split.armOf(reader), this.failure ? undefined : reader);
  }

  async addArticles(given: NewArticle[]): Promise<void> {
    await this.write(() => {
      const [articles] = this.arms.models.map((model) => model.checkArticles(given));
      return this.store.append(articles.map((article) => ({ type: 'article', article })));
    });
  }

  async removeArticle(article: string): Promise<void> {
    await this.write(() => this.store.append([{ type: 'removal', article }]));
  }

  /** Null deletes it. */
  async setRule(name: string, rule: Rule | null): Promise<void> {
    await this.write(() => this.store.append([{ type: 'rule', name, rule }]));
  }

  /** All or none. Gives those whose id is new. */
  record(events: GivenEvent[]): Promise<Change[]> {
    const { trainedUntil } = this.arms.main.info;
    return this.recorder.load(
      events.map(({ time, ...event }) => ({
        ...event,
        ...(time ? { time: time.getTime() } : this.nextArrival()),
        trainedUntil,
      })),
    );
  }

  eraseReader(id: string): Promise<void> {
    return this.write(() => this.store.erase(id));
  }

  /** Waits for the changes under way. */
  async close(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.chores);
    await this.writer.run(() => this.arms.saveSnapshots(true));
    await this.store.close();
  }

  private nextArrival(): Service['arrival'] {
    const [now, { time, order }] = [Date.now(), this.arrival];
    return (this.arrival = { time: now, order: now === time ? Math.min(ORDERS - 1, order + 1) : 0 });
  }

  private repeat(milliseconds: number, chore: () => Promise<void>): void {
    const { signal } = this.stopping;
    const loop = async (): Promise<void> => {
      while (!signal.aborted) {
        await chore().catch((error) =>
          error instanceof StoreError
            ? this.setFailure(error)
            : this.log.error({ err: error }, 'A background task failed'),
        );
        await setTimeout(milliseconds, undefined, { signal }).catch(() => undefined);
      }
    };
    this.chores.push(loop());
  }

  private setFailure(failure: StoreError | undefined): void {
    if (failure && !this.failure) this.log.error(failure.message);
    if (!failure && this.failure) this.log.warn('The database can be written again.');
    this.failure = failure;
  }

  private async write<Result>(work: () => Promise<Result>): Promise<Result> {
    const before = this.failure;
    const noted = (error: unknown): never => {
      if (error instanceof StoreError) this.setFailure(error);
      throw error;
    };
    const result = await this.writer.run(async () => {
      // Those that waited behind a failure do not each wait for their own.
      if (this.failure && this.failure !== before) throw this.failure;
      return work().catch(noted);
    });
    const [errors] = await Promise.all([this.arms.catchUp(), this.store.flush()]).catch(noted);
    this.setFailure(undefined);
    if (errors.length > 0) throw errors[0];
    return result;
  }
}
