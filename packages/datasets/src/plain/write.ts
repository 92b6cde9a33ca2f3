import { InputError, type Catalogue } from '@newsloom/core';
import { writeLines, writeNews } from '../mind/write';
import { recordOf } from '../records';

/** A line of articles.jsonl. */
export function articleLine(catalogue: Catalogue, article: number, isRemoved: boolean): string {
  const { publishedAt, entities, ...texts } = recordOf(catalogue, article);
  return JSON.stringify({
    ...texts,
    published: publishedAt === undefined ? undefined : new Date(publishedAt),
    entities: entities?.map(({ id, surfaceForms }) => ({
      id,
      label: catalogue.labels?.get(id)?.[0],
      surfaceForms,
    })),
    removed: isRemoved || undefined,
  });
}

/** Writes the articles with their entities: as JSON Lines that `readDataset` reads, or to a `.tsv` as MIND's news file. */
export function writeArticles(path: string, catalogue: Catalogue): Promise<void> {
  if (/\.tsv$/i.test(path)) return writeNews(path, catalogue);
  if (!/\.(jsonl|ndjson)$/i.test(path))
    throw new InputError(`${path}: expected a name that ends in .jsonl or .tsv.`);
  const removed = new Set(catalogue.articles.removed);
  return writeLines(path, catalogue.articles.describedCount, (article) =>
    articleLine(catalogue, article, removed.has(article)),
  );
}
