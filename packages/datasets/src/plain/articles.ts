import { InputError } from '@newsloom/core';
import type { ArticleRecord } from '../articles-builder';
import { mentionsIn } from '../mentions';
import { readNews } from '../mind/news';
import type { Reading } from '../reading';
import { Columns } from '../tables/columns';
import { firstLines } from '../tables/delimited';
import { readTable, tableNamed } from '../tables/read';
import { idOf, listIn, optionalText, textOf } from '../tables/values';
import { TimeColumn } from '../times';
import { ARTICLE_COLUMNS } from './columns';

export const ARTICLES_FILE = tableNamed('articles?|items');

/** MIND's news.tsv has no header. */
export async function isMindNews(path: string): Promise<boolean> {
  const first = /\.tsv(\.gz)?$/i.test(path)
    ? (await firstLines(path)).find((line) => line.trim())
    : undefined;
  return /^([^\t]*\t){6}(\[.*|\t.*|)$/.test(first ?? '') && !/(^|\t)(title|headline)\t/i.test(first ?? '');
}

/** Of a list of sections, the first. */
function sectionOf(value: unknown, what: string): string {
  const isList = Array.isArray(value) || (typeof value === 'string' && /^\[['"\d\]]/.test(value));
  return optionalText(isList ? listIn(value, what)[0] : value, what);
}

export async function readArticles(
  path: string,
  { articles, options }: Reading,
  read = readTable,
): Promise<void> {
  if (await isMindNews(path)) return readNews(path, articles);
  const columns = new Columns(
    ARTICLE_COLUMNS,
    options.articles ?? {},
    (role) => `Name it as data.articles.${role} in a config file.`,
  );
  const published = new TimeColumn({ dateOrder: options.dateOrder, hasGaps: true });
  const records: ArticleRecord[] = [];
  await read(path, columns, (row, line) => {
    published.add(optionalText(row.published, 'publication time'), line);
    records.push({
      id: idOf(row.id, 'article id'),
      title: textOf(row.title, 'title'),
      abstract: optionalText(row.abstract, 'abstract'),
      category: sectionOf(row.category, 'category'),
      subcategory: sectionOf(row.subcategory, 'subcategory'),
      entities: mentionsIn(row.entities),
      removed: /^(1|true|yes)$/i.test(optionalText(row.removed, 'removed')),
    });
  });
  if (records.length > 0 && !records.some(({ title }) => title))
    throw new InputError(`${path}: every title is empty.`);
  // Only the whole column can tell how its dates are spelled.
  published.build(path).forEach((publishedAt, row) => articles.describe({ ...records[row], publishedAt }));
}
