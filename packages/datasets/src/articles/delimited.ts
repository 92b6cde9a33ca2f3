import { InputError, readWholeText } from '@newsloom/core';
import Papa from 'papaparse';
import { tabFields } from '../fields';
import { chooseColumns, findColumn, missingColumn, type ColumnNames } from './columns';
import { TitlesBuilder, type Titles } from './titles';

const DELIMITERS = [',', '\t', ';', '|'];
/** How far down the header may stand, below a title. */
const HEADER_LINES = 10;

interface Header {
  line: number;
  delimiter: string;
  columns: string[];
}

function findHeader(lines: string[], names: ColumnNames): Header | undefined {
  for (const [index, line] of lines.slice(0, HEADER_LINES).entries()) {
    for (const delimiter of DELIMITERS) {
      const columns = Papa.parse<string[]>(line, { delimiter }).data[0] ?? [];
      if (findColumn(columns, 'titleColumn', names)) return { line: index + 1, delimiter, columns };
    }
  }
  return undefined;
}

function forEachRecord(
  path: string,
  lines: string[],
  header: Header,
  onRow: (fields: string[]) => void,
): void {
  const body = lines.slice(header.line);
  const { delimiter, columns } = header;
  // Where every line of a TSV file is whole, a lone quote mark is text, and must not swallow the lines below.
  if (delimiter === '\t' && body.every((line) => line === '' || line.split('\t').length === columns.length))
    return body.map(tabFields).forEach(onRow);
  let line = header.line + 1;
  Papa.parse<string[]>(body.join('\n'), {
    delimiter,
    newline: '\n',
    step: ({ data: fields, errors }) => {
      if (errors.length > 0)
        throw InputError.at(
          path,
          line,
          'a quoted field is not closed, or has text after its closing quote mark.',
        );
      if (fields.slice(columns.length).some(Boolean))
        throw InputError.at(
          path,
          line,
          `expected ${columns.length} columns, found ${fields.length}. Put a field that holds the separator in quotes.`,
        );
      if (fields.length < columns.length && fields.join('').trim())
        throw InputError.at(path, line, `expected ${columns.length} columns, found ${fields.length}.`);
      onRow(fields);
      line += fields.join().split('\n').length;
    },
  });
}

/** CSV or TSV with a header. Gives undefined for MIND's news.tsv, which has none. */
export async function readDelimited(path: string, names: ColumnNames): Promise<Titles | undefined> {
  const lines = (await readWholeText(path)).split(/\r\n|\n|\r/);
  const header = findHeader(lines, names);
  if (!header) {
    const first = lines.find((line) => line.trim()) ?? '';
    if (/^([^\t]*\t){6}(\[.*|\t.*)$/.test(first) && !names.titleColumn) return undefined;
    throw first
      ? missingColumn(path, Papa.parse<string[]>(first).data[0], names.titleColumn)
      : new InputError(`${path}: the file is empty.`);
  }
  const { id, title } = chooseColumns(path, header.columns, names);
  const [idAt, titleAt] = [id, title].map((name) => header.columns.findIndex((column) => column === name));
  const titles = new TitlesBuilder();
  forEachRecord(path, lines, header, (fields) => {
    if (fields.some((field) => field.trim())) titles.add(fields[idAt], fields[titleAt]);
  });
  return titles;
}
