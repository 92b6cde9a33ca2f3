import {
  range,
  renumber,
  take,
  writeAtomically,
  type Catalogue,
  type Controls,
  type Lists,
} from '@newsloom/core';
import {
  listLine,
  recordOf,
  streamRequests,
  zipFile,
  type ArticleRecord,
  type ReadOptions,
  type RequestBatch,
} from '@newsloom/datasets';
import { rankCandidates } from '@newsloom/metrics';
import { checkTimes } from '@newsloom/models';
import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import type { State } from './state';

/** Writes a MIND submission for the last log of a data set, zipped if the name says so, and gives its number of impressions. */
export async function writePredictions(
  { model, catalogue: known, readers, info }: State,
  setArticles: (records: ArticleRecord[]) => Promise<void>,
  paths: { data: string; out: string },
  options: ReadOptions,
  controls: Controls,
): Promise<number> {
  let count = 0;
  /** From the data's numbers to the model's. */
  const [articleRows, readerNumbers]: number[][] = [[], []];

  const addArticles = (catalogue: Catalogue): Promise<void> => {
    const { ids, titles, entities, describedCount } = catalogue.articles;
    const changed = range(describedCount).filter(
      (row) => known.data.articles.titles[known.find(ids[row])] !== titles[row],
    );
    // Data without any entities has not been linked yet.
    const toLink = entities.values.length === 0 && { entities: undefined };
    return setArticles(Array.from(changed, (row) => ({ ...recordOf(catalogue, row), ...toLink })));
  };

  const linesFor = async ({ requests, articleIds, readerIds }: RequestBatch): Promise<string> => {
    const unseen = articleIds.slice(articleRows.length);
    await setArticles(known.placeholdersFor(unseen));
    for (const id of unseen) articleRows.push(known.find(id));
    for (const id of readerIds.slice(readerNumbers.length)) readerNumbers.push(readers.find(id));
    if (model.live) checkTimes(requests);
    const toRows = (lists: Lists): Lists => renumber(lists, (article) => articleRows[article]);
    const { ids, times, histories, liked, disliked, candidates } = requests;
    const scores = await model.score(
      {
        readers: take(readerNumbers, requests.readers),
        times,
        histories: toRows(histories),
        liked: liked && toRows(liked),
        disliked: disliked && toRows(disliked),
        candidates: toRows(candidates),
      },
      controls,
    );
    const ranks = rankCandidates(candidates.offsets, scores, info.seed);
    count += ids.length;
    return ids.map((_, index) => `${listLine(requests, ranks, index)}\n`).join('');
  };

  const isZip = /\.zip$/i.test(paths.out);
  const text = isZip ? `${paths.out}.${randomUUID()}.tmp` : paths.out;
  let name = '';
  await writeAtomically(text, async (write) => {
    name = await streamRequests(paths.data, options, addArticles, async (batch) =>
      write(await linesFor(batch)),
    );
  });
  if (isZip) await zipFile(paths.out, text, name).finally(() => rm(text));
  return count;
}
