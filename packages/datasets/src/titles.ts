import { InputError, readLines } from '@newsloom/core';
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

export interface ColumnNames {
  /** Default: a column with a usual name, such as id or article_id; else articles are numbered from 1. */
  idColumn?: string;
  /** Default: title, headline or text. */
  titleColumn?: string;
}

export interface Titles {
  ids: readonly string[];
  titles: readonly string[];
  /** What was left out, if anything. */
  notes?: string[];
}

const COLUMNS = {
  id: { names: ARTICLE_COLUMNS.id.names.filter((name) => name.endsWith('id')) },
  title: ARTICLE_COLUMNS.title,
};

/** Text with a tab on every line is a table. */
async function isList(path: string): Promise<boolean> {
  return (
    /\.txt(\.gz)?$/i.test(path) &&
    !(await firstLines(path)).every((line) => !line.trim() || line.trim().includes('\t'))
  );
}

async function fromFiles(paths: string[], { idColumn, titleColumn }: ColumnNames): Promise<Titles> {
  const [ids, titles]: string[][] = [[], []];
  let hasIds = false;
  const add = ({ id, title }: { id?: unknown; title: unknown }): void => {
    titles.push(withoutMarkup(textOf(title, 'title')));
    hasIds ||= id !== undefined;
    ids.push(hasIds ? idOf(id, 'article id') : String(titles.length));
  };
  const columns = new Columns(
    COLUMNS,
    { id: idColumn, title: titleColumn },
    () => 'Name the column of titles (--title-column, or titleColumn).',
  );
  const reading = new Reading({});
  for (const path of paths) {
    if (!titleColumn && (await isMindNews(path))) {
      const { articles } = await readCatalogue(path);
      articles.ids.forEach((id, row) => add({ id, title: articles.titles[row] }));
    } else if (await isList(path)) await readLines(path, (title) => add({ title }));
    else {
      const table = new Table(path, columns, add);
      await readTable(table);
      reading.addTables('articles', [table]);
    }
  }
  return { ids, titles, notes: reading.notes.length > 0 ? reading.notes : undefined };
}

/** The ids and titles of a data set, or of one article file, whose extension gives its format. An article without a title is kept. */
export async function readTitles(path: string, names: ColumnNames = {}): Promise<Titles> {
  const fromFolder = async (folder: Folder): Promise<Titles> => {
    const paths = await filesOf('articles', folder);
    return paths.length > 0
      ? fromFiles(paths, names)
      : (await articlesIn(folder, {})).reading.articles.build();
  };
  const { ids, titles, notes } = await ((await isFolderOrZip(path))
    ? Folder.open(path, fromFolder)
    : fromFiles([path], names));
  if (!titles.some(Boolean)) throw new InputError(`${path}: found no titles.`);
  return { ids, titles, notes };
}
