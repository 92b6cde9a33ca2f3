import { InputError } from '@newsloom/core';
import { sql, type Generated, type Kysely } from 'kysely';
import { setImmediate } from 'node:timers/promises';
import type { ErasureKey } from './erasure-key';
import {
  bucketOf,
  PAGE_SIZE,
  StoreError,
  type Change,
  type Entry,
  type ReaderEvent,
  type Store,
} from './store';

export interface Tables {
  /** `id`, `reader` and `time` are those of an event. */
  log: {
    position: Generated<number>;
    id: string | null;
    reader: string | null;
    time: number | null;
    change: string;
  };
  settings: { name: string; value: string };
}

export const VERSION = 2;

export function checkVersion(name: string, version: number): void {
  if (version > VERSION)
    throw new InputError(
      `${name}: saved in database format ${version}, and this release reads format ${VERSION}. Upgrade newsloom.`,
    );
}

function rowOf(change: Change): Omit<Tables['log'], 'position'> {
  const { id = null, reader = null, time = null } = change as ReaderEvent;
  return { id, reader, time, change: JSON.stringify(change) };
}

function withoutReader(change: string): string {
  return JSON.stringify({
    ...JSON.parse(change),
    id: undefined,
    reader: undefined,
    impression: undefined,
    answer: undefined,
  });
}

/** The log as a table, in any database that Kysely speaks to. */
export abstract class SqlStore implements Store {
  protected abstract readonly db: Kysely<Tables>;
  abstract readonly key: ErasureKey;

  async append(changes: Change[]): Promise<Change[]> {
    const isNew = await this.write(async (db) => {
      const ids = new Set<string | null>();
      for (let first = 0; first < changes.length; first += PAGE_SIZE) {
        const rows = changes.slice(first, first + PAGE_SIZE).map(rowOf);
        const added = await db
          .insertInto('log')
          .values(rows)
          .onConflict((conflict) => conflict.doNothing())
          .returning('id')
          .execute();
        for (const { id } of added) ids.add(id);
      }
      return ids;
    });
    return changes.filter(
      (change) => !('id' in change) || change.id === undefined || isNew.delete(change.id),
    );
  }

  async erase(reader: string): Promise<void> {
    await this.write(async (db) => {
      await db
        .insertInto('settings')
        .values({ name: 'key', value: this.key.check })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      for (const { position, change } of await db
        .selectFrom('log')
        .select(['position', 'change'])
        .where('reader', '=', reader)
        .execute())
        await db
          .updateTable('log')
          .set({ id: null, reader: null, change: withoutReader(change) })
          .where('position', '=', position)
          .execute();
      await db
        .insertInto('log')
        .values(rowOf({ type: 'erasure', digest: this.digestOf(reader), bucket: bucketOf(reader) }))
        .execute();
    });
  }

  digestOf(reader: string): string {
    return this.key.digestOf(reader);
  }

  async read(after: number, limit: number): Promise<Entry[]> {
    const query = this.db
      .selectFrom('log')
      .select(['position', 'change'])
      .where('position', '>', after)
      .orderBy('position')
      .limit(limit);
    return (await query.execute().catch(refuse)).map(({ position, change }) => ({
      position: Number(position),
      change: JSON.parse(change),
    }));
  }

  async positionAt(time?: number): Promise<number> {
    const log = this.db.selectFrom('log');
    // The sum keeps the planner to the index of times.
    const query =
      time === undefined
        ? log.select(sql`max(position)`.as('found'))
        : log.select(sql`min(position + 0) - 1`.as('found')).where('time', '>=', time);
    const [{ found }] = await query.execute().catch(refuse);
    return found === null && time !== undefined ? this.positionAt() : Number(found);
  }

  async clicksOf(reader: string, limit: number): Promise<ReaderEvent[]> {
    const query = this.db
      .selectFrom('log')
      .select('change')
      .where('reader', '=', reader)
      .where('change', 'like', '%"type":"click"%');
    const rows = await query
      .orderBy(sql`time + 0`, 'desc')
      .limit(limit)
      .execute()
      .catch(refuse);
    return rows.map(({ change }) => JSON.parse(change)).filter(({ type }) => type === 'click');
  }

  async deleteBefore(time: number): Promise<number> {
    for (let count = 0; ;) {
      // A page at a time, so that other writes get their turn.
      const deleted = await this.write(async (db) => {
        const old = db.selectFrom('log').select('position').where('time', '<', time).limit(PAGE_SIZE);
        return Number(
          (await db.deleteFrom('log').where('position', 'in', old).executeTakeFirst()).numDeletedRows,
        );
      });
      count += deleted;
      if (deleted < PAGE_SIZE) return count;
      await setImmediate();
    }
  }

  /** Copies the log as it stands at one moment, with its positions, into a new store with the same key. Counts the entries. */
  copyTo(target: SqlStore): Promise<number> {
    return this.atOneMoment((source) =>
      target.write(async (db) => {
        if (
          target.key.check !== this.key.check ||
          (await db.selectFrom('log').select('position').limit(1).executeTakeFirst())
        )
          throw new InputError('The database to copy to has been used before. Name a new one.');
        for (const row of await source.selectFrom('settings').selectAll().where('name', '=', 'key').execute())
          await db
            .insertInto('settings')
            .values(row)
            .onConflict((conflict) => conflict.doNothing())
            .execute();
        let [count, after] = [0, 0];
        for (
          let rows;
          (rows = await source
            .selectFrom('log')
            .selectAll()
            .where('position', '>', after)
            .orderBy('position')
            .limit(PAGE_SIZE)
            .execute()).length > 0;
        ) {
          await db.insertInto('log').values(rows).execute();
          [count, after] = [count + rows.length, rows[rows.length - 1].position];
        }
        await target.continueAfter(db, after);
        return count;
      }),
    );
  }

  async probe(): Promise<void> {
    await this.write(async (db) => {
      // So much, that a little free space does not pass for enough.
      await db
        .insertInto('settings')
        .values({ name: 'probe', value: ' '.repeat(2 ** 20) })
        .execute();
      await db.deleteFrom('settings').where('name', '=', 'probe').execute();
    });
  }

  close(): Promise<void> {
    return this.db.destroy();
  }

  abstract flush(): Promise<void>;
  /** A transaction. Only one at a time writes, so that positions are committed in order and a follower skips none. */
  protected abstract writing<Result>(work: (db: Kysely<Tables>) => Promise<Result>): Promise<Result>;
  /** A transaction that sees no later change. */
  protected abstract atOneMoment<Result>(work: (db: Kysely<Tables>) => Promise<Result>): Promise<Result>;
  /** Makes new positions follow a given one. */
  protected abstract continueAfter(db: Kysely<Tables>, position: number): Promise<void>;

  private write<Result>(work: (db: Kysely<Tables>) => Promise<Result>): Promise<Result> {
    return this.writing(work).catch(refuse);
  }
}

function refuse(cause: Error): never {
  throw cause instanceof InputError || cause instanceof StoreError ? cause : new StoreError(cause);
}
