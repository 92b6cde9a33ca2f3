import { explainFileError, InputError, isInputError } from '@newsloom/core';
import { HEADER_LINES } from '../fields';
import { checkUnzipping } from '../zip';
import { gridRows, openGrid } from './grid';
import type { TableReader } from './table';

/** A workbook is unpacked whole. */
const MAX_GIGABYTES = 0.5;
/** A spreadsheet keeps 15 digits of a number. */
const MIN_ROUNDED = 1e15;

/** As the cell would be typed. A time is stored as a fraction of days, and so comes a millisecond off. */
function cellText(value: unknown): string {
  if (typeof value === 'number' && value >= MIN_ROUNDED) return value.toExponential();
  if (!(value instanceof Date) || Number.isNaN(value.getTime())) return String(value ?? '');
  const text = new Date(10 * Math.round(value.getTime() / 10)).toISOString();
  return text < '1900-01-02' ? text.slice(11, 23) : text;
}

/** The first sheet that has the columns. */
export const readSpreadsheet: TableReader = async (table) => {
  const { path, columns } = table;
  await checkUnzipping(path, MAX_GIGABYTES, 'Save it as CSV.');
  const { default: readWorkbook } = await import('read-excel-file/node');
  const workbook = await readWorkbook(path).catch((error: Error) => {
    const explained = explainFileError(path, error);
    throw isInputError(explained)
      ? explained
      : new InputError(`${path}: could not be read as a spreadsheet. (${error.message})`);
  });
  const sheets = workbook.map(({ sheet, data }) => ({ sheet, rows: data.map((row) => row.map(cellText)) }));
  const chosen =
    sheets.find(({ rows }) =>
      rows.slice(0, HEADER_LINES).some((cells) => columns.missingFrom(cells).length === 0),
    ) ?? sheets[0];
  const rows = chosen?.rows ?? [];
  const header = openGrid(
    table,
    rows.slice(0, HEADER_LINES).map((cells, index) => ({ line: index + 1, delimiter: '', cells })),
  );
  const onCells = gridRows(table, header);
  for (let index = header.line; index < rows.length; index++) {
    try {
      onCells(rows[index], index + 1);
    } catch (error) {
      throw isInputError(error) ? InputError.at(path, index + 1, error.message) : error;
    }
  }
  for (const other of sheets)
    if (other !== chosen) other.rows.forEach(() => table.skip(`Rows of the sheet ${other.sheet}`, false));
};
