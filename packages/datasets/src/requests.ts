import { range, selectRequests, type Catalogue, type Impressions, type Requests } from '@newsloom/core';
import { Folder } from './folder';
import { articlesIn } from './read';
import type { ReadOptions } from './reading';

const BATCH_SIZE = 2 ** 14;

export interface RequestBatch {
  requests: Requests & Pick<Impressions, 'ids'>;
  /** By number. They grow from batch to batch. */
  articleIds: readonly string[];
  readerIds: readonly string[];
}

/**
 * Hands over a data set's articles, and then its last log in batches, labelled or not. A log in MIND's or EB-NeRD's format
 * is never held whole. Gives the name that a leaderboard expects inside a submission's zip.
 */
export function streamRequests(
  path: string,
  options: ReadOptions,
  onArticles: (catalogue: Catalogue) => Promise<void>,
  onBatch: (batch: RequestBatch) => Promise<void>,
): Promise<string> {
  return Folder.open(path, async (top) => {
    const { format, reading } = await articlesIn(top, options);
    const { articles, readers } = reading;
    const deliver = async (log: RequestBatch['requests']): Promise<void> => {
      for (let first = 0; first < log.ids.length; first += BATCH_SIZE) {
        const ids = log.ids.slice(first, first + BATCH_SIZE);
        const requests =
          ids.length === log.ids.length
            ? log
            : {
                ...selectRequests(
                  log,
                  range(ids.length).map((row) => first + row),
                ),
                ids,
              };
        await onBatch({ requests, articleIds: articles.ids, readerIds: readers.ids });
      }
    };
    // Some formats describe articles in their logs.
    if (!format.streamLastLog) await format.readLogs(reading);
    await onArticles({ articles: articles.build(), entityIds: articles.entityIndex.ids });
    await (format.streamLastLog?.(reading, deliver) ??
      deliver([...reading.parts, ...reading.unlabelled].slice(-1)[0]));
    return format.submissionName ?? 'prediction.txt';
  });
}
