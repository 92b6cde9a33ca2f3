import { InputError } from '@newsloom/core';
import type { ArticleRecord } from '../articles-builder';
import { bodyOf } from '../bodies';
import { mentionsIn } from '../mentions';
import { readNews } from '../mind/news';
import type { Reading } from '../reading';
import { Columns } from '../tables/columns';
import { firstLines } from '../tables/delimited';
import { readTable } from '../tables/read';
import { Table } from '../tables/table';
import { idOf, listIn, textOf, withoutMarkup } from '../tables/values';
import { momentOf, TimeColumn } from '../times';
import { ARTICLE_COLUMNS } from './columns';
import { detailsIn, isFieldName } from './details';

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
  return withoutMarkup(textOf(isList ? listIn(value, what)[0] : value, what));
}

export async function readArticles(paths: string[], reading: Reading, read = readTable): Promise<void> {
  const { articles, options } = reading;
  const columns = new Columns(
    ARTICLE_COLUMNS,
    options.articles,
    (role) => `Name it as data.articles.${role} in a config file.`,
    (name) => reading.keepsFields && isFieldName(name),
  );
  const published = new TimeColumn({ dateOrder: options.dateOrder, hasGaps: true });
  const records: ArticleRecord[] = [];
  const tables: Table<keyof typeof ARTICLE_COLUMNS>[] = [];
  for (const path of paths) {
    if (await isMindNews(path)) {
      await readNews(path, articles);
      continue;
    }
    const table: (typeof tables)[number] = new Table(path, columns, (row, line) => {
      published.add(
        momentOf(
          textOf(row.published, 'publication time'),
          textOf(row.date, 'date'),
          textOf(row.time, 'time'),
        ),
        line,
        path,
      );
      records.push({
        id: idOf(row.id, 'article id'),
        title: withoutMarkup(textOf(row.title, 'title')),
        abstract: withoutMarkup(textOf(row.abstract, 'abstract')),
        // A column named text may be the title.
        body: row.body === row.title ? '' : bodyOf(row.body),
        category: sectionOf(row.category, 'category'),
        subcategory: sectionOf(row.subcategory, 'subcategory'),
        entities: mentionsIn(row.entities),
        ...detailsIn(row, table),
        removed: /^(1|true|t|yes)$/i.test(textOf(row.removed, 'removed')),
      });
    });
    await read(table);
    tables.push(table);
  }
  reading.addTables('articles', tables);
  if (records.length > 0 && !records.some(({ title }) => title))
    throw new InputError(`${paths[0]}: every title is empty.`);
  // Only the whole column can tell how its dates are spelled.
  published
    .build(paths[0])
    .forEach((publishedAt, row) => articles.describe({ ...records[row], publishedAt }));
}
