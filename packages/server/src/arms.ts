import { checksumOf, Mutex } from '@newsloom/core';
import type { LoadOptions, TrainedModel } from '@newsloom/recommender';
import { StoreError, type Store } from '@newsloom/storage';
import type { FastifyBaseLogger } from 'fastify';
import { stat } from 'node:fs/promises';
import { Follower } from './follower';
import { MAIN_ARM } from './split';

/** The requests that a replaced model was answering are done by then. */
const DISPOSE_MILLISECONDS = 30_000;
/** A snapshot holds queries up, so it is written no more often. */
const SNAPSHOT_MILLISECONDS = 60_000;

interface Arm {
  follower: Follower;
  /** Of its file, when that was last looked at. */
  stamp?: string;
  /** Why that file is not being served. */
  problem?: string;
}

const stampOf = (path: string): Promise<string> =>
  stat(path).then(
    ({ ino, size, ctimeMs }) => `${ino} ${size} ${ctimeMs}`,
    () => '',
  );

/** The models that are being served, each in step with the log. */
export class Arms {
  private readonly byName: Map<string, Arm> = new Map();
  private readonly mutex: Mutex = new Mutex();
  private savedAt: number = -Infinity;

  constructor(
    private readonly store: Store,
    private readonly log: FastifyBaseLogger,
    private readonly options: LoadOptions,
  ) {}

  get main(): TrainedModel {
    return this.armNamed(MAIN_ARM).follower.model;
  }

  get models(): TrainedModel[] {
    return this.followers.map(({ model }) => model);
  }

  /** For /health. */
  describe(): { arm: string; name: string; trainedUntil: Date; checksum?: string; problem?: string }[] {
    return Array.from(this.byName, ([arm, { follower, problem }]) => {
      const { settings, trainedUntil } = follower.model.info;
      return {
        arm,
        name: settings.name,
        trainedUntil: new Date(trainedUntil),
        checksum: follower.file?.checksum,
        problem,
      };
    });
  }

  /** A model, or the path of one, which is then watched. */
  async add(name: string, model: TrainedModel | string): Promise<void> {
    const stamp = typeof model === 'string' ? await stampOf(model) : undefined;
    this.byName.set(name, { follower: await this.started(model), stamp });
  }

  /** An arm's model, once it has all of the reader's history. Without the database, it serves what it has. */
  async modelFor(name: string, reader: string | undefined): Promise<TrainedModel> {
    const arm = this.armNamed(name);
    if (reader !== undefined && arm.follower.mayLack(reader))
      await this.mutex.run(() => arm.follower.recall(reader)).catch(() => undefined);
    return arm.follower.model;
  }

  /** Gives the errors of any articles that a model could not take. */
  catchUp(): Promise<unknown[]> {
    return this.mutex.run(async () =>
      (await Array.fromAsync(this.followers, (follower) => follower.catchUp())).flat(),
    );
  }

  /** Takes in each model whose file has changed. The old one answers until the new one has caught up. */
  async swapChanged(): Promise<void> {
    for (const [name, arm] of this.byName) {
      const old = arm.follower;
      const stamp = old.file && (await stampOf(old.file.path));
      if (!old.file || stamp === arm.stamp) continue;
      try {
        if ((await checksumOf(old.file.path)) !== old.file.checksum) {
          await this.replace(arm, await this.started(old.file.path));
          this.log.info({ arm: name, checksum: arm.follower.file?.checksum }, 'A new model is being served');
        }
        Object.assign(arm, { stamp, problem: undefined });
      } catch (error) {
        // The file is not at fault, so it is tried again.
        if (error instanceof StoreError) throw error;
        Object.assign(arm, { stamp, problem: 'Its file cannot be used, so the model before it is served.' });
        this.log.error({ arm: name, err: error }, 'The new model cannot be used, and the old one stays');
      }
    }
  }

  /** `isLast` before a stop. */
  async saveSnapshots(isLast: boolean = false): Promise<void> {
    if (!isLast && performance.now() < this.savedAt + SNAPSHOT_MILLISECONDS) return;
    for (const follower of this.followers.filter(({ needsSnapshot }) => needsSnapshot)) {
      this.savedAt = performance.now();
      await this.mutex
        .run(() => follower.saveSnapshot())
        .then(
          () => this.log.info({ position: follower.position }, 'A snapshot was written'),
          (error) =>
            this.log.error({ err: error }, 'No snapshot could be written, so the next start will be slower'),
        );
    }
  }

  /** Drops from the histories the clicks from before a time, which the store has deleted. */
  forgetBefore(time: number): Promise<void> {
    return this.mutex.run(async () => {
      for (const follower of this.followers) await follower.forgetBefore(time);
    });
  }

  private get followers(): Follower[] {
    return Array.from(this.byName.values(), ({ follower }) => follower);
  }

  private armNamed(name: string): Arm {
    return this.byName.get(name) as Arm;
  }

  private async started(model: TrainedModel | string): Promise<Follower> {
    const follower = await (typeof model === 'string'
      ? Follower.open(model, this.store, this.options)
      : Follower.of(model, this.store));
    try {
      await follower.model.loadEncoder();
      for (const error of await follower.catchUp()) this.log.error({ err: error }, 'An article was left out');
      return follower;
    } catch (error) {
      if (typeof model === 'string') follower.model.dispose();
      throw error;
    }
  }

  private async replace(arm: Arm, next: Follower): Promise<void> {
    let unused = next;
    try {
      await next.model.warmUp({ texts: true });
      await next.model.recommend({ at: new Date() });
      await this.mutex.run(async () => {
        await next.catchUp();
        [unused, arm.follower] = [arm.follower, next];
      });
    } finally {
      setTimeout(() => unused.model.dispose(), DISPOSE_MILLISECONDS).unref();
    }
  }
}
