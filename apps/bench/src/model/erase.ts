import { InputError } from '@newsloom/core';
import { applyErasures } from '@newsloom/server';
import { SqliteStore } from '@newsloom/storage';
import { existsSync } from 'node:fs';
import { progress } from '../progress';
import { loadModel, type FromOptions } from './load';

export interface EraseOptions extends FromOptions {
  reader?: string[];
  database?: string;
}

/** Removes readers from a model's file, in place. */
export async function erase(options: EraseOptions): Promise<void> {
  const { from, reader: readers = [], database = options.reader ? undefined : `${from}.db` } = options;
  if (database !== undefined && !existsSync(database))
    throw new InputError(`${database}: no such file. Name the service's --database, or a --reader.`);
  const { model } = await loadModel(options);
  const before = model.readerIds.length;
  for (const id of readers) await model.eraseReader(id);
  if (database !== undefined) {
    const store = new SqliteStore(database);
    await applyErasures(model, store).finally(() => store.close());
  }
  const count = before - model.readerIds.length;
  if (count > 0) await model.save(from);
  progress.say(`Readers erased from ${from}: ${count}`);
}
