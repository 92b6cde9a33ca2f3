import { InputError, Stage, type Catalogue, type Dataset, type Impressions } from '@newsloom/core';
import { basename, resolve } from 'node:path';
import { accountOf, unreadData, unreadIn } from './account';
import { BING_TRAIN, bingFormat } from './bing';
import { EBNERD_LOG, ebnerdFormat } from './ebnerd';
import { Folder, isFolderOrZip } from './folder';
import { readGraph, readKnowledge, readLabels } from './knowledge/read';
import { readBehaviors } from './mind/behaviors';
import { MIND_LOG, MIND_NEWS, mindFormat } from './mind/read';
import { NEMIG_FILE, nemigFormat } from './nemig';
import { readArticles } from './plain/articles';
import { ARTICLE_COLUMNS, EVENT_COLUMNS } from './plain/columns';
import { filesOf } from './plain/files';
import { plainFormat } from './plain/read';
import { Reading, type Format, type ReadOptions } from './reading';

async function recognise(top: Folder): Promise<{ format: Format; folders: Folder[] }> {
  const folders = [top];
  if (top.all(NEMIG_FILE).length > 0) return { format: nemigFormat(top), folders };
  if (top.one(BING_TRAIN)) return { format: bingFormat(top), folders };
  if (top.one(MIND_LOG)) return { format: mindFormat(top, []), folders };
  const plain = async (): Promise<Format> =>
    plainFormat(top, await filesOf('articles', top), await filesOf('events', top));
  if (top.one(EBNERD_LOG)) return { format: ebnerdFormat(await plain(), folders), folders };
  if ((await filesOf('events', top)).length > 0) return { format: await plain(), folders };
  const parts = await top.parts();
  folders.push(...parts);
  if (parts.some((part) => part.one(EBNERD_LOG)))
    return { format: ebnerdFormat(await plain(), parts), folders };
  if (folders.some((folder) => folder.one(MIND_NEWS) ?? folder.one(MIND_LOG)))
    return { format: mindFormat(top, parts), folders };
  if ((await filesOf('articles', top)).length > 0) return { format: await plain(), folders };
  throw new InputError(
    `${top.path}: found no data set. Expected articles and events (.csv, .tsv, .jsonl, .parquet or .xlsx), or the files of MIND, EB-NeRD, Bing News, NeMig or RecBole.${unreadIn(top)}`,
  );
}

/** The columns of plain files that `ReadOptions` can name. */
export const COLUMN_ROLES = { articles: Object.keys(ARTICLE_COLUMNS), events: Object.keys(EVENT_COLUMNS) };

export function noteRepeats(reading: Reading): void {
  const { all, retitled } = reading.articles.repeats;
  reading.noteCount(
    all,
    `Duplicate articles, of which the first is kept${retitled > 0 ? ` (${retitled} with another title)` : ''}`,
  );
}

/** Recognises a folder's format, and reads its articles. */
export async function articlesIn(
  top: Folder,
  options: ReadOptions,
): Promise<{ format: Format; folders: Folder[]; reading: Reading }> {
  const { format, folders } = await recognise(top);
  const reading = new Reading(options);
  await format.readArticles(reading);
  if (reading.articles.describedCount === 0)
    throw new InputError(`${format.articleFiles[0]}: found no articles.`);
  noteRepeats(reading);
  return { format, folders, reading };
}

/** Refuses a log that names none of the articles, and notes how many it names that are unknown. */
export function checkKnown(format: Pick<Format, 'articleFiles' | 'logFiles'>, reading: Reading): void {
  const { describedCount } = reading.articles;
  const { parts, unlabelled } = reading;
  if (
    ![...parts, ...unlabelled].some(({ candidates }) =>
      candidates.values.some((article) => article < describedCount),
    )
  )
    throw new InputError(
      `${format.logFiles[0]}: none of its candidates is in ${format.articleFiles[0]}. The two must use the same ids.`,
    );
  let clicks = 0;
  for (const { candidates, labels } of parts)
    for (let index = 0; index < labels.length; index++)
      if (candidates.values[index] >= describedCount) clicks += labels[index];
  reading.noteCount(
    reading.articles.count - describedCount,
    `Articles that the log names and nothing describes, which are kept without a title (${clicks} clicked in impressions)`,
  );
}

export function datasetOf(name: string, catalogue: Catalogue, reading: Reading): Dataset {
  const { parts, unlabelled, candidates, reactions, histories, notes } = reading;
  return {
    name,
    generated: false,
    candidates,
    reactions,
    histories,
    catalogue,
    readerIds: reading.readers.ids,
    parts,
    unlabelled,
    undatedAreOlder: reading.options.undatedAreOlder,
    notes,
  };
}

/**
 * Reads a folder or a zip in any of the formats that the repository's docs/data.md lists. `graph: false` skips the graph, labels and vectors.
 * With `needsLog: false`, articles alone will do, also as one file or feed.
 */
export async function readDataset(
  path: string,
  { graph = true, needsLog = true, ...options }: ReadOptions & { graph?: boolean; needsLog?: boolean } = {},
): Promise<Dataset> {
  if (!needsLog && !(await isFolderOrZip(path))) {
    const { notes, ...catalogue } = await readCatalogue(path, options);
    return { ...datasetOf(basename(path), catalogue, new Reading(options)), notes };
  }
  const stage = new Stage('Reading', 3, options);
  return Folder.open(path, async (top, named) => {
    const { format, folders, reading } = await articlesIn(top, options);
    await stage.advance();
    const isAlone = !needsLog && format.logFiles.length === 0;
    if (!isAlone) {
      await format.readLogs(reading);
      checkKnown(format, reading);
    }
    await stage.advance();
    const catalogue = await readKnowledge(graph ? folders : [], reading);
    // A file that was not read may be the log under another name, and this then says so.
    if (isAlone && unreadData(top).length > 0) await format.readLogs(reading);
    await stage.finish();
    const dataset = datasetOf(basename(resolve(path)).replace(/\.zip$/i, ''), catalogue, reading);
    const files = graph
      ? accountOf(top, reading).map((file) => ({ ...file, path: named(file.path) }))
      : undefined;
    return { ...dataset, files, notes: dataset.notes.map(named) };
  });
}

/** Reads one labelled behaviors.tsv, without its articles. */
export async function readLog(path: string, options: ReadOptions = {}): Promise<Impressions> {
  const { log, isLabelled } = await readBehaviors(path, new Reading(options));
  if (!isLabelled)
    throw new InputError(`${path} has no labels. Each candidate needs -1 (clicked) or -0 after its id.`);
  return log;
}

/** Reads a data set without its log, or one articles file. `labels` and `graph` name further files to add. */
export async function readCatalogue(
  path: string,
  { labels, graph, ...options }: ReadOptions & { labels?: string; graph?: string } = {},
): Promise<Catalogue & { notes: string[] }> {
  const finish = async ({
    folders,
    reading,
  }: {
    folders: Folder[];
    reading: Reading;
  }): Promise<Catalogue & { notes: string[] }> => {
    if (graph) await readGraph(graph, reading);
    if (labels) await readLabels(labels, reading);
    return { ...(await readKnowledge(folders, reading)), notes: reading.notes };
  };
  if (await isFolderOrZip(path))
    return Folder.open(path, async (top) => finish(await articlesIn(top, options)));
  const reading = new Reading(options);
  await readArticles([path], reading);
  noteRepeats(reading);
  return finish({ folders: [], reading });
}

/** Reads the graph and the labels of one RDF file, such as an ontology in SKOS, RDFS or OWL. */
export async function readOntology(
  path: string,
  options: ReadOptions = {},
): Promise<Pick<Catalogue, 'graph' | 'labels'>> {
  const reading = new Reading(options);
  await readGraph(path, reading);
  const { graph, labels } = await readKnowledge([], reading);
  return { graph, labels };
}
