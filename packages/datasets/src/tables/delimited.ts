import { InputError, isInputError, MAX_LINE_LENGTH, readLines, readText } from '@newsloom/core';
import { Readable } from 'node:stream';
import Papa from 'papaparse';
import { HEADER_LINES, tabFields } from '../fields';
import type { Columns, TableReader } from './columns';

const DELIMITERS = [',', '\t', ';', '|'];
const LINE_END = /\r\n|\n|\r/;

interface Header {
  line: number;
  delimiter: string;
  names: string[];
}

export async function firstLines(path: string): Promise<string[]> {
  for await (const text of readText(path)) return text.split(LINE_END, HEADER_LINES);
  return [];
}

/** The line and separator that lack the fewest columns; of those, the one with the most. */
async function findHeader<Role extends string>(path: string, columns: Columns<Role>): Promise<Header> {
  const readings = (await firstLines(path)).flatMap((text, index) =>
    DELIMITERS.flatMap((delimiter) => {
      const names = Papa.parse<string[]>(text, { delimiter }).data[0];
      return names?.some((name) => name.trim()) ? [{ line: index + 1, delimiter, names }] : [];
    }),
  );
  if (readings.length === 0) throw new InputError(`${path}: the file is empty.`);
  const lacks = ({ names }: Header): number => columns.missingFrom(names).length;
  return readings.reduce((best, other) =>
    (lacks(other) - lacks(best) || best.names.length - other.names.length) < 0 &&
    (lacks(best) > 0 || other.line === best.line)
      ? other
      : best,
  );
}

/** Where every line of a TSV file is whole, a lone quote mark is text, and must not swallow the lines below. */
async function hasWholeLines(path: string, header: Header): Promise<boolean> {
  let isWhole = header.delimiter === '\t';
  if (isWhole)
    await readLines(
      path,
      (text, line) => (isWhole &&= line <= header.line || text.split('\t').length === header.names.length),
    );
  return isWhole;
}

function readQuoted(
  path: string,
  header: Header,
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

/** CSV or TSV with a header. */
export const readDelimited: TableReader = async (path, columns, onRow) => {
  const header = await findHeader(path, columns);
  const found = columns.check(path, header.names);
  const places = columns.placesIn(header.names);
  const count = header.names.length;
  const least = header.names.findLastIndex((name) => name.trim()) + 1;
  const onFields = (fields: string[], line: number): void => {
    if (fields.every((field) => field.trim() === '')) return;
    if (fields.length > count && fields.slice(count).some(Boolean))
      throw new InputError(
        `expected ${count} columns, found ${fields.length}. Put a field that holds the separator in quotes.`,
      );
    if (fields.length < least) throw new InputError(`expected ${count} columns, found ${fields.length}.`);
    // Files that were joined repeat their header.
    if (!fields.every((field, place) => field === header.names[place]))
      onRow(columns.pick(fields, places), line);
  };
  if (await hasWholeLines(path, header))
    await readLines(path, (text, line) => line > header.line && onFields(tabFields(text), line));
  else await readQuoted(path, header, onFields);
  return found;
};
