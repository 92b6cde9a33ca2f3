import { InputError, readLines } from '@newsloom/core';
import { Folder, isFolderOrZip } from './folder';
import { ARTICLES_FILE, isMindNews } from './plain/articles';
import { ARTICLE_COLUMNS } from './plain/columns';
import { articlesIn, readCatalogue } from './read';
import { Columns } from './tables/columns';
import { readTable } from './tables/read';
import { idOf, textOf } from './tables/values';

export interface ColumnNames {
  /** Default: a column with a usual name, such as id or article_id; else articles are numbered from 1. */
  idColumn?: string;
  /** Default: title, headline or text. */
  titleColumn?: string;
}

export interface Titles {
  ids: readonly string[];
  titles: readonly string[];
}

async function fromFile(path: string, { idColumn, titleColumn }: ColumnNames): Promise<Titles> {
  if (!titleColumn && (await isMindNews(path))) return (await readCatalogue(path)).articles;
  const [ids, titles]: string[][] = [[], []];
  let hasIds = false;
  const add = ({ id, title }: { id?: unknown; title: unknown }): void => {
    titles.push(textOf(title, 'title'));
    hasIds ||= id !== undefined;
    ids.push(hasIds ? idOf(id, 'article id') : String(titles.length));
  };
  const usual = {
    id: { names: ARTICLE_COLUMNS.id.names.filter((name) => name.endsWith('id')) },
    title: ARTICLE_COLUMNS.title,
  };
  const columns = new Columns(
    usual,
    { id: idColumn, title: titleColumn },
    () => 'Name the column of titles (--title-column, or titleColumn).',
  );
  await (/\.txt(\.gz)?$/i.test(path)
    ? readLines(path, (title) => add({ title }))
    : readTable(path, columns, add));
  return { ids, titles };
}

/** The ids and titles of a data set, or of one article file, whose extension gives its format. An article without a title is kept. */
export async function readTitles(path: string, names: ColumnNames = {}): Promise<Titles> {
  const fromFolder = async (folder: Folder): Promise<Titles> => {
    const file = folder.one(ARTICLES_FILE);
    return file ? fromFile(file, names) : (await articlesIn(folder, {})).reading.articles.build();
  };
  const { ids, titles } = await ((await isFolderOrZip(path))
    ? Folder.open(path, fromFolder)
    : fromFile(path, names));
  if (!titles.some(Boolean)) throw new InputError(`${path}: found no titles.`);
  return { ids, titles };
}
