import { InputError, isInputError, readLines, type Texts } from '@newsloom/core';
import { bodyOf } from './bodies';
import { Folder, isFolderOrZip } from './folder';
import { isMindNews } from './plain/articles';
import { ARTICLE_COLUMNS } from './plain/columns';
import { filesOf } from './plain/files';
import { articlesIn, readCatalogue } from './read';
import { Reading } from './reading';
import { Columns } from './tables/columns';
import { firstLines } from './tables/delimited';
import { readTable } from './tables/read';
import { Table } from './tables/table';
import { idOf, textOf, withoutMarkup } from './tables/values';
import { momentOf, TimeColumn } from './times';

export interface ColumnNames {
  /** Default: a column with a usual name, such as id or article_id; else articles are numbered from 1. */
  idColumn?: string;
  /** Default: title, headline or text. */
  titleColumn?: string;
}

export interface Titles extends Texts {
  ids: readonly string[];
  /** Epoch milliseconds, and NaN for an undated article. Undefined where none has a date. */
  publishedAt?: Float64Array;
  /** What was left out, if anything. */
  notes?: string[];
}

const COLUMNS = {
  id: { names: ARTICLE_COLUMNS.id.names.filter((name) => name.endsWith('id')) },
  title: ARTICLE_COLUMNS.title,
  abstract: ARTICLE_COLUMNS.abstract,
  body: ARTICLE_COLUMNS.body,
  published: ARTICLE_COLUMNS.published,
  date: ARTICLE_COLUMNS.date,
  time: ARTICLE_COLUMNS.time,
};

/** Text with a tab on every line is a table. */
async function isList(path: string): Promise<boolean> {
  return (
    /\.txt(\.gz)?$/i.test(path) &&
    !(await firstLines(path)).every((line) => !line.trim() || line.trim().includes('\t'))
  );
}

/** Dates are an extra here, so a column that cannot be read stops nothing. */
function datesOf(
  cells: [cells: unknown[], line: number, path: string][],
  notes: string[],
): Float64Array | undefined {
  const column = new TimeColumn({ hasGaps: true });
  try {
    for (const [row, line, path] of cells) {
      const [published, date, time] = row.map((cell) => textOf(cell, 'publication time'));
      column.add(momentOf(published, date, time), line, path);
    }
    return column.build(cells[0]?.[2]);
  } catch (error) {
    if (!isInputError(error)) throw error;
    notes.push(`The dates are not used. ${error.message}`);
  }
}

async function fromFiles(paths: string[], { idColumn, titleColumn }: ColumnNames): Promise<Titles> {
  const [ids, titles, abstracts, bodies]: string[][] = [[], [], [], []];
  const dates: Parameters<typeof datesOf>[0] = [];
  let hasIds = false;
  const adding =
    (path: string) =>
    (row: Partial<Record<keyof typeof COLUMNS, unknown>>, line: number = 0): void => {
      titles.push(withoutMarkup(textOf(row.title, 'title')));
      abstracts.push(row.abstract === row.title ? '' : bodyOf(row.abstract));
      bodies.push(row.body === row.title ? '' : bodyOf(row.body));
      dates.push([[row.published, row.date, row.time], line, path]);
      hasIds ||= row.id !== undefined;
      ids.push(hasIds ? idOf(row.id, 'article id') : String(titles.length));
    };
  const columns = new Columns(
    COLUMNS,
    { id: idColumn, title: titleColumn },
    () => 'Name the column of titles (--title-column, or titleColumn).',
  );
  const reading = new Reading({});
  for (const path of paths) {
    const add = adding(path);
    if (!titleColumn && (await isMindNews(path))) {
      const { articles } = await readCatalogue(path);
      articles.ids.forEach((id, row) =>
        add({ id, title: articles.titles[row], abstract: articles.abstracts?.[row] }),
      );
    } else if (await isList(path)) await readLines(path, (title) => add({ title }));
    else {
      const table = new Table(path, columns, add);
      await readTable(table);
      reading.addTables('articles', [table]);
    }
  }
  const publishedAt = datesOf(dates, reading.notes);
  return {
    ids,
    titles,
    abstracts,
    bodies,
    publishedAt,
    notes: reading.notes.length > 0 ? reading.notes : undefined,
  };
}

/** The ids, texts and dates of a data set, or of one article file, whose extension gives its format. An article without a title is kept. */
export async function readTitles(path: string, names: ColumnNames = {}): Promise<Titles> {
  const fromFolder = async (folder: Folder): Promise<Titles> => {
    const paths = await filesOf('articles', folder);
    return paths.length > 0
      ? fromFiles(paths, names)
      : (await articlesIn(folder, {})).reading.articles.build();
  };
  const { ids, titles, abstracts, bodies, publishedAt, notes } = await ((await isFolderOrZip(path))
    ? Folder.open(path, fromFolder)
    : fromFiles([path], names));
  if (!titles.some(Boolean)) throw new InputError(`${path}: found no titles.`);
  const ifAny = (texts?: readonly string[]): typeof texts => (texts?.some(Boolean) ? texts : undefined);
  return {
    ids,
    titles,
    abstracts: ifAny(abstracts),
    bodies: ifAny(bodies),
    publishedAt: publishedAt?.some(Number.isFinite) ? publishedAt : undefined,
    notes,
  };
}
