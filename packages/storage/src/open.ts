import { InputError } from '@newsloom/core';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import type { ErasureKey } from './erasure-key';
import { isPostgres, PostgresStore } from './postgres';
import type { SqlStore } from './sql-store';
import { SqliteStore } from './sqlite';

async function open(database: string, freshKey?: ErasureKey): Promise<SqlStore> {
  if (isPostgres(database)) return PostgresStore.open(database, freshKey);
  if (/^\w{2,}:\/\//.test(database))
    throw new InputError('The database must be a file, or an address that starts with postgres://.');
  return new SqliteStore(database, freshKey);
}

/** A SQLite file, or an address like `postgres://host/name`. */
export function openStore(database: string): Promise<SqlStore> {
  return open(database);
}

/** Copies a store as it stands at one moment, while it is in use, to a new database. Counts the entries. */
export async function copyStore(source: SqlStore, database: string): Promise<number> {
  const copyTo = async (name: string): Promise<number> => {
    const target = await open(name, source.key);
    return source.copyTo(target).finally(() => target.close());
  };
  if (isPostgres(database)) return copyTo(database);
  const ends = ['.key', ''];
  for (const end of ends)
    if (existsSync(database + end)) throw new InputError(`${database + end} exists. Name a new file.`);
  const temporary = `${database}.${randomUUID()}.tmp`;
  try {
    const count = await copyTo(temporary);
    for (const end of ends) await rename(temporary + end, database + end);
    return count;
  } finally {
    for (const end of ends) await rm(temporary + end, { force: true });
  }
}
