import { InputError } from '@newsloom/core';
import { isPostgres, openStore, type SqlStore } from '@newsloom/storage';
import { existsSync } from 'node:fs';

// Here, so that train loads the service's code only when it learns from a database.
export { retrain } from '@newsloom/server';

export function databaseOf({ database, from }: { database?: string; from?: string }): string {
  const found = database || process.env.NEWSLOOM_DATABASE || (from && `${from}.db`);
  if (!found) throw new InputError("Name the service's --database.");
  return found;
}

/** For a database that a service has made. */
export async function withStore<Result>(
  database: string,
  work: (store: SqlStore) => Promise<Result>,
): Promise<Result> {
  if (!isPostgres(database) && !existsSync(database))
    throw new InputError(`${database}: no such file. Name the service's --database.`);
  const store = await openStore(database);
  return work(store).finally(() => store.close());
}
