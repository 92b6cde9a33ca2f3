import { copyStore, isPostgres, nameOf } from '@newsloom/storage';
import { dirname } from 'node:path';
import { prepareFolder } from '../output';
import { progress } from '../progress';
import { databaseOf, withStore } from './database';

export interface BackupOptions {
  database?: string;
  out: string;
}

export async function backup(options: BackupOptions): Promise<void> {
  const { out } = options;
  if (!isPostgres(out)) await prepareFolder(dirname(out));
  const count = await withStore(databaseOf(options), (store) => copyStore(store, out));
  progress.say(
    `Copied ${count.toLocaleString('en')} changes to ${nameOf(out)}${isPostgres(out) ? '' : `, and the key of its erasures to ${out}.key`}`,
  );
}
