import { InputError, isInputError, MAX_LINE_LENGTH, readLines, readText } from '@newsloom/core';
import { Readable } from 'node:stream';
import Papa from 'papaparse';
import { HEADER_LINES, tabFields } from '../fields';
import { gridRows, openGrid, type Line } from './grid';
import type { TableReader } from './table';

const DELIMITERS = [',', '\t', ';', '|'];
const LINE_END = /\r\n|\n|\r/;

export async function firstLines(path: string): Promise<string[]> {
  for await (const text of readText(path)) return text.split(LINE_END, HEADER_LINES);
  return [];
}

/** Where every line of a TSV file is whole, a lone quote mark is text, and must not swallow the lines below. */
async function hasWholeLines(path: string, header: Line): Promise<boolean> {
  let isWhole = header.delimiter === '\t';
  if (isWhole)
    await readLines(
      path,
      (text, line) => (isWhole &&= line <= header.line || text.split('\t').length === header.cells.length),
    );
  return isWhole;
}

function readQuoted(
  path: string,
  header: Line,
  onFields: (fields: string[], line: number) => void,
): Promise<void> {
  let [line, pending] = [header.line + 1, 0];
  async function* body(): AsyncGenerator<string> {
    let [skipped, wasReturn] = [0, false];
    for await (const piece of readText(path)) {
      let text: string = (wasReturn && piece[0] === '\n' ? piece.slice(1) : piece).replace(/\r\n?/g, '\n');
      wasReturn = piece.endsWith('\r');
      for (; skipped < header.line && text; skipped++)
        text = text.slice(text.indexOf('\n') + 1 || text.length);
      if ((pending += text.length) > MAX_LINE_LENGTH)
        throw InputError.at(
          path,
          line,
          `the row is longer than the limit of ${MAX_LINE_LENGTH} characters. A quote mark may be open.`,
        );
      if (text) yield text;
    }
  }
  const step = ({ data: fields, errors }: Papa.ParseStepResult<string[]>): void => {
    try {
      if (errors.length > 0)
        throw new InputError('a quoted field is not closed, or has text after its closing quote mark.');
      onFields(fields, line);
    } catch (error) {
      throw isInputError(error) ? InputError.at(path, line, error.message) : error;
    }
    pending = 0;
    line++;
    for (const field of fields) for (let index = -1; (index = field.indexOf('\n', index + 1)) >= 0;) line++;
  };
  const stream = Readable.from(body(), { highWaterMark: 1 });
  return new Promise<void>((resolve, reject) =>
    Papa.parse<string[]>(stream, {
      delimiter: header.delimiter,
      newline: '\n',
      step,
      complete: () => resolve(),
      error: reject,
    }),
  ).finally(() => stream.destroy());
}

/** CSV or TSV. */
export const readDelimited: TableReader = async (table) => {
  const { path } = table;
  const readings = (await firstLines(path)).flatMap((text, index) =>
    DELIMITERS.map((delimiter) => ({
      line: index + 1,
      delimiter,
      cells: Papa.parse<string[]>(text, { delimiter }).data[0] ?? [],
    })),
  );
  const header = openGrid(table, readings);
  const onFields = gridRows(table, header);
  if (await hasWholeLines(path, header))
    await readLines(path, (text, line) => line > header.line && onFields(tabFields(text), line));
  else await readQuoted(path, header, onFields);
};
