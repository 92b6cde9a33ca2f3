import { applyErasures, snapshotOf } from '@newsloom/server';
import { rm } from 'node:fs/promises';
import { progress } from '../progress';
import { databaseOf, withStore } from './database';
import { loadModel, type FromOptions } from './load';

export interface EraseOptions extends FromOptions {
  reader?: string[];
  database?: string;
}

/** Removes readers from a model's file, in place. */
export async function erase(options: EraseOptions): Promise<void> {
  const { from, reader: readers = [] } = options;
  const { model } = await loadModel(options);
  const before = model.readerIds.length;
  for (const id of readers) await model.eraseReader(id);
  if (options.database || readers.length === 0)
    await withStore(databaseOf(options), (store) => applyErasures(model, store));
  const count = before - model.readerIds.length;
  if (count > 0) {
    await model.save(from);
    await rm(snapshotOf(from), { force: true });
  }
  progress.say(`Readers erased from ${from}: ${count}`);
}
