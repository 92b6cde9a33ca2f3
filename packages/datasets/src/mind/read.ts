import { InputError } from '@newsloom/core';
import { join } from 'node:path';
import type { Folder } from '../folder';
import type { Format } from '../reading';
import { readBehaviors } from './behaviors';
import { readNews } from './news';

export const MIND_LOG = /^behaviou?rs\.(tsv|csv)(\.gz)?$/i;
export const MIND_NEWS = /^news\.(tsv|csv)(\.gz)?$/i;

function logIn(folder: Folder): string {
  const path = folder.one(MIND_LOG);
  if (!path)
    throw new InputError(`${join(folder.path, 'behaviors.tsv')}: no such file. It holds the click log.`);
  return path;
}

/** One folder of files, or a folder for each part. */
export function mindFormat(top: Folder, parts: Folder[]): Format {
  const articleFiles = [top, ...parts].flatMap((folder) => folder.one(MIND_NEWS) ?? []);
  const logs = parts.length > 0 ? parts : [top];
  const lacking = top.one(MIND_NEWS) ? undefined : logs.find((folder) => !folder.one(MIND_NEWS));
  if (lacking)
    throw new InputError(
      `${join(lacking.path, 'news.tsv')}: no such file. It describes the articles that the log names.`,
    );
  return {
    articleFiles,
    logFiles: logs.flatMap((folder) => folder.one(MIND_LOG) ?? []),
    async readArticles({ articles }) {
      for (const path of articleFiles) await readNews(path, articles);
    },
    async readLogs(reading) {
      for (const path of logs.map(logIn)) reading.addLog(path, await readBehaviors(path, reading));
    },
    async streamLastLog(reading, onBatch) {
      await onBatch((await readBehaviors(logIn(logs[logs.length - 1]), reading, { onBatch })).log);
    },
  };
}
