// What delimited text and spreadsheets share: finding the header, and the rows that are no data.
import { InputError, quote } from '@newsloom/core';
import type { Columns } from './columns';
import type { Table } from './table';

/** One way to read a line. */
export interface Line {
  line: number;
  delimiter: string;
  cells: string[];
}

const TOTAL =
  /^((grand |sub)?totals?|sum(me|ma)?|gesamt(summe|ergebnis)?|totaal|totale|i alt|count|average)( \w+)?:?$/i;
const NUMBER = /^[-+\d.,\s%]*$/;
/** As database consoles draw and end their tables. */
const RULE = /^[-+=|:\s]*[-=]{2}[-+=|:\s]*$/;
const ROW_COUNT = /^\(?\d[\d,]* rows?( affected| selected| in set.*)?\)?\.?$/i;

/** A quick look at a row's first cell. */
const MAY_BE_NO_DATA = new RegExp(`^\\s*($|[-+=:(]|\\d[\\d,]* rows?|${TOTAL.source.slice(1, -1)}\\s*$)`, 'i');

const filledIn = ({ cells }: Line): number => cells.filter((cell) => cell.trim()).length;

/** Where there is no header: the titles are the longest text, and an id stands before them and has a digit. */
function namesByContent(rows: Line[], needsId: boolean): string[] | undefined {
  const columns = rows[0].cells.map((_, place) => rows.map(({ cells }) => cells[place]?.trim() ?? ''));
  const hasIds =
    columns[0].every((cell) => /^\S*\d\S*$/.test(cell)) && new Set(columns[0]).size === rows.length;
  const texts = columns.map((cells, place) =>
    place >= Number(hasIds) && cells.every((cell) => /\p{L}/u.test(cell)) ? cells.join('').length : 0,
  );
  const title =
    hasIds && columns[1].every((cell) => cell.includes(' ')) ? 1 : texts.indexOf(Math.max(...texts));
  if (texts[title] === 0 || (!hasIds && (needsId || !columns[title][0].includes(' ')))) return undefined;
  return columns.map((_, place) =>
    place === title ? 'title' : place === 0 && hasIds ? 'id' : `column ${place + 1}`,
  );
}

/**
 * The header among the first lines: the one that lacks the fewest columns, and of a line's readings that with the most. Below
 * a line as wide as itself, one cell with a usual name is data.
 */
function findHeader<Role extends string>(lines: Line[], columns: Columns<Role>): Line {
  const isData = (line: Line): boolean =>
    columns.countIn(line.cells) < 2 &&
    lines.some(
      (other) =>
        other.line < line.line &&
        other.delimiter === line.delimiter &&
        filledIn(other) >= Math.max(2, filledIn(line)),
    );
  const lacks = ({ cells }: Line): number => columns.missingFrom(cells).length;
  return lines
    .filter((line) => !isData(line))
    .reduce((best, other) =>
      (lacks(other) - lacks(best) || best.cells.length - other.cells.length) < 0 &&
      (lacks(best) > 0 || other.line === best.line)
        ? other
        : best,
    );
}

/** Gives the table its header. The rows begin below the `line` of the result, which is above the first for a table without one. */
export function openGrid<Role extends string>(table: Table<Role>, readings: Line[]): Line {
  const { columns, path } = table;
  const lines = readings.filter((line) => filledIn(line) > 0);
  if (lines.length === 0) throw new InputError(`${path}: the file is empty.`);
  let header = findHeader(lines, columns);
  const usual: Partial<Columns<string>['usual']> = columns.usual;
  if (
    usual.title &&
    header.cells.length > 1 &&
    columns.countIn(header.cells) === 0 &&
    !Object.values(columns.given).some(Boolean)
  ) {
    const rows = lines.filter(({ line, delimiter }) => line >= header.line && delimiter === header.delimiter);
    const cells = namesByContent(rows, usual.id?.required ?? false);
    if (cells) [header, table.isHeadless] = [{ ...header, line: header.line - 1, cells }, true];
  }
  table.setHeader(header.cells);
  table.check();
  return header;
}

function isSummary(filled: string[], width: number): boolean {
  const isTotal = TOTAL.test(filled[0]) && filled.slice(1).every((cell) => NUMBER.test(cell));
  return (
    (isTotal && (filled.length < width || width <= 2)) || (filled.length === 1 && ROW_COUNT.test(filled[0]))
  );
}

/** Gives a function that passes a row below the header on to the table, if it is data. */
export function gridRows<Role extends string>(
  table: Table<Role>,
  { cells: names }: Line,
): (cells: string[], line: number) => void {
  const count = names.length;
  const least = names.findLastIndex((name) => name.trim()) + 1;
  return (cells, line) => {
    if (cells[0] === names[0] || MAY_BE_NO_DATA.test(cells[0])) {
      const filled = cells.map((cell) => cell.trim()).filter(Boolean);
      // Files that were joined repeat their header.
      if (
        filled.length === 0 ||
        RULE.test(filled.join(' ')) ||
        cells.every((cell, place) => cell === names[place])
      )
        return;
      if (count > 1 && isSummary(filled, count))
        return table.skip(`Summary rows (${quote(filled.join(' '))})`, false);
    }
    if (cells.length > count && cells.slice(count).some((cell) => cell.trim()))
      throw new InputError(
        `expected ${count} columns, found ${cells.length}. Put a field that holds the separator in quotes.`,
      );
    if (cells.length < least) throw new InputError(`expected ${count} columns, found ${cells.length}.`);
    table.add(cells, line);
  };
}
