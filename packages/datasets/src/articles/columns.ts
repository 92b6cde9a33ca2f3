import { InputError, quote } from '@newsloom/core';

export interface ColumnNames {
  /** Default: a column with a usual name, such as id or article_id; else articles are numbered from 1. */
  idColumn?: string;
  /** Default: title, headline or text. */
  titleColumn?: string;
}

/** The likeliest first. */
const USUAL_NAMES = {
  idColumn: ['articleid', 'newsid', 'id', 'itemid', 'docid', 'nid'],
  titleColumn: ['title', 'headline', 'articletitle', 'newstitle', 'headlinetext', 'text'],
};

function fold(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

export function findColumn(
  header: string[],
  role: keyof ColumnNames,
  names: ColumnNames,
): string | undefined {
  const given = names[role];
  const wanted = given === undefined ? USUAL_NAMES[role] : [fold(given)];
  return wanted
    .map((name) => header.find((column) => fold(column) === name))
    .find((column) => column !== undefined);
}

export function missingColumn(path: string, header: string[], given: string | undefined): InputError {
  const found = header.slice(0, 20).map(quote).join(', ');
  const hint = given === undefined ? ' Name the column of titles (--title-column, or titleColumn).' : '';
  return new InputError(
    `${path}: expected a column named ${quote(given ?? 'title')}, found ${found}.${hint}`,
  );
}

export function chooseColumns(
  path: string,
  header: string[],
  names: ColumnNames,
): { id?: string; title: string } {
  const [id, title] = [findColumn(header, 'idColumn', names), findColumn(header, 'titleColumn', names)];
  if (title === undefined) throw missingColumn(path, header, names.titleColumn);
  if (id === undefined && names.idColumn !== undefined) throw missingColumn(path, header, names.idColumn);
  return { id, title };
}
