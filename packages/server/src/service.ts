import { Mutex } from '@newsloom/core';
import { ORDERS, type NewArticle, type TrainedModel } from '@newsloom/recommender';
import { StoreError, type Change, type Store } from '@newsloom/storage';
import { Follower } from './follower';
import type { GivenEvent } from './schemas';

/** Takes changes. Each is written to the store first, and reaches the model only from there. */
export class Service {
  private readonly mutex: Mutex = new Mutex();
  private readonly follower: Follower;
  /** The latest write's error, if it failed. */
  private failure?: StoreError;
  /** The time and order that the latest event without a time got. */
  private arrival: { time: number; order: number } = { time: 0, order: 0 };

  constructor(
    readonly model: TrainedModel,
    readonly store: Store,
  ) {
    this.follower = new Follower(model, store);
  }

  /** Applies the whole log to the model. */
  async start(): Promise<void> {
    for (const error of await this.follower.catchUp()) console.error('An article was left out:', error);
  }

  /** Why changes cannot be taken, if they cannot. */
  async problem(): Promise<string | undefined> {
    if (this.failure) await this.write(() => this.store.probe()).catch(() => undefined);
    return this.failure?.message;
  }

  async addArticles(given: NewArticle[]): Promise<void> {
    await this.write(() =>
      this.store.append(this.model.checkArticles(given).map((article) => ({ type: 'article', article }))),
    );
  }

  async removeArticle(article: string): Promise<void> {
    await this.write(() => this.store.append([{ type: 'removal', article }]));
  }

  /** All or none. Gives those whose id is new. */
  record(events: GivenEvent[]): Promise<Change[]> {
    const { trainedUntil } = this.model.info;
    const changes = events.map(({ time, ...event }) => ({
      ...event,
      ...(time ? { time: time.getTime() } : this.nextArrival()),
      trainedUntil,
    }));
    return this.write(() => this.store.append(changes));
  }

  eraseReader(id: string): Promise<void> {
    return this.write(() => this.store.erase(id), id);
  }

  /** Waits for the changes under way. */
  close(): Promise<void> {
    return this.mutex.run(() => this.store.close());
  }

  private nextArrival(): Service['arrival'] {
    const [now, { time, order }] = [Date.now(), this.arrival];
    return (this.arrival = { time: now, order: now === time ? Math.min(ORDERS - 1, order + 1) : 0 });
  }

  private async write<Result>(work: () => Promise<Result>, erased?: string): Promise<Result> {
    try {
      const result = await this.mutex.run(() =>
        work().finally(async () => {
          const errors = await this.follower.catchUp(erased);
          if (errors.length > 0) throw errors[0];
        }),
      );
      await this.store.flush();
      this.failure = undefined;
      return result;
    } catch (error) {
      if (error instanceof StoreError) this.failure = error;
      throw error;
    }
  }
}
