import {
  detailsOf,
  labelsAt,
  listAt,
  mentionsOf,
  owners,
  isZero,
  range,
  rowOf,
  selectRows,
  vectorLines,
  writeAtomically,
  type Catalogue,
  type Dataset,
  type Graph,
  type Impressions,
  type Vectors,
} from '@newsloom/core';
import { join } from 'node:path';
import { sectionsOf } from '../records';

const LINES_PER_WRITE = 2048;
const PART_FOLDERS = [[''], ['train', 'dev'], ['train', 'dev', 'test']];

export function writeLines(path: string, count: number, lineAt: (index: number) => string): Promise<void> {
  function* batches(): Generator<string> {
    for (let first = 0; first < count; first += LINES_PER_WRITE) {
      yield Array.from(
        { length: Math.min(LINES_PER_WRITE, count - first) },
        (_, line) => `${lineAt(first + line)}\n`,
      ).join('');
    }
  }
  return writeAtomically(path, batches());
}

function row(fields: string[]): string {
  return fields.map((field) => field.replace(/[\t\r\n]/g, ' ')).join('\t');
}

/** One impression's line of a submission or a truth file. */
export function listLine(
  { ids, candidates: { offsets } }: Pick<Impressions, 'ids' | 'candidates'>,
  values: Int32Array | Uint8Array,
  index: number,
): string {
  return `${ids[index]} [${values.subarray(offsets[index], offsets[index + 1]).join(',')}]`;
}

/** MIND's submission format: `7 [2,1,3]` is impression 7 and each candidate's rank. */
export function writeSubmission(path: string, log: Impressions, ranks: Int32Array): Promise<void> {
  return writeLines(path, log.ids.length, (index) => listLine(log, ranks, index));
}

/** The file that MIND's scorer checks a submission against: `7 [0,1,0]`. */
export function writeTruth(path: string, log: Impressions): Promise<void> {
  return writeLines(path, log.ids.length, (index) => listLine(log, log.labels, index));
}

/** MIND's log separates ids with spaces. */
function mindId(id: string): string {
  return id.replace(/\s/g, encodeURIComponent);
}

export function writeNews(
  path: string,
  catalogue: Catalogue,
  count: number = catalogue.articles.describedCount,
): Promise<void> {
  const { articles } = catalogue;
  return writeLines(path, count, (article) => {
    const entities = JSON.stringify(
      mentionsOf(catalogue, article).map(({ id, surfaceForms }) => ({
        WikidataId: id,
        SurfaceForms: surfaceForms,
      })),
    );
    return row([
      mindId(articles.ids[article]),
      ...sectionsOf(articles, article),
      articles.titles[article],
      articles.abstracts?.[article] ?? '',
      detailsOf(articles, article).url ?? '',
      entities,
      '[]',
    ]);
  });
}

function writeGraph(
  path: string,
  { entityIds, relationIds, offsets, relations, tails }: Graph,
): Promise<void> {
  const heads = owners(offsets);
  return writeLines(path, heads.length, (edge) =>
    row([entityIds[heads[edge]], relationIds[relations[edge]], entityIds[tails[edge]]]),
  );
}

function mindTime(time: number): string {
  if (Number.isNaN(time)) return '';
  const date = new Date(time);
  const hour = date.getUTCHours();
  const day = `${date.getUTCMonth() + 1}/${date.getUTCDate()}/${date.getUTCFullYear()}`;
  return `${day} ${hour % 12 || 12}${date.toISOString().slice(13, 19)} ${hour < 12 ? 'AM' : 'PM'}`;
}

function writeBehaviors(path: string, log: Impressions, { catalogue, readerIds }: Dataset): Promise<void> {
  const ids = catalogue.articles.ids.map(mindId);
  return writeLines(path, log.ids.length, (index) => {
    const labels = labelsAt(log, index);
    const history = Array.from(listAt(log.histories, index), (article) => ids[article]);
    const candidates = Array.from(
      listAt(log.candidates, index),
      (article, position) => `${ids[article]}-${labels[position]}`,
    );
    return row([
      log.ids[index],
      readerIds[log.readers[index]],
      mindTime(log.times[index]),
      history.join(' '),
      candidates.join(' '),
    ]);
  });
}

function writeEntityVectors(path: string, entityIds: readonly string[], vectors: Vectors): Promise<void> {
  const rows = range(vectors.rows).filter((entity) => !isZero(rowOf(vectors, entity)));
  const names = Array.from(rows, (entity) => entityIds[entity]);
  return writeAtomically(path, vectorLines({ names, vectors: selectRows(vectors, rows) }, '\t'));
}

/** Writes the catalogue and the labelled logs as `readDataset` reads them. MIND has no column for publication times. */
export async function writeMind(folder: string, dataset: Dataset): Promise<void> {
  const { catalogue, parts } = dataset;
  if (catalogue.graph) await writeGraph(join(folder, 'graph.tsv'), catalogue.graph);
  for (const [index, part] of parts.entries()) {
    // As in the real release, each part stands alone.
    const own = join(folder, PART_FOLDERS[parts.length - 1][index]);
    // Other programs expect a row for every id in the log, also where nothing describes it.
    await writeNews(join(own, 'news.tsv'), catalogue, catalogue.articles.ids.length);
    await writeBehaviors(join(own, 'behaviors.tsv'), part, dataset);
    if (catalogue.entityVectors?.data.some(Boolean))
      await writeEntityVectors(
        join(own, 'entity_embedding.vec'),
        catalogue.entityIds,
        catalogue.entityVectors,
      );
  }
}
