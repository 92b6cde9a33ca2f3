import type { Catalogue, Impressions, Requests } from '@newsloom/core';
import { Folder } from './folder';
import { articlesIn } from './read';
import type { ReadOptions } from './reading';

export interface RequestBatch {
  requests: Requests & Pick<Impressions, 'ids'>;
  /** By number. They grow from batch to batch. */
  articleIds: readonly string[];
  readerIds: readonly string[];
}

/**
 * Hands over a data set's articles, and then its last log, labelled or not. A log in MIND's format comes in batches and
 * is never held whole.
 */
export function streamRequests(
  path: string,
  options: ReadOptions,
  onArticles: (catalogue: Catalogue) => Promise<void>,
  onBatch: (batch: RequestBatch) => Promise<void>,
): Promise<void> {
  return Folder.open(path, async (top) => {
    const { format, reading } = await articlesIn(top, options);
    const { articles, readers } = reading;
    const deliver = (requests: RequestBatch['requests']): Promise<void> =>
      onBatch({ requests, articleIds: articles.ids, readerIds: readers.ids });
    // Some formats describe articles in their logs.
    if (!format.streamLastLog) await format.readLogs(reading);
    await onArticles({ articles: articles.build(), entityIds: articles.entityIndex.ids });
    await (format.streamLastLog?.(reading, deliver) ??
      deliver([...reading.parts, ...reading.unlabelled].slice(-1)[0]));
  });
}
