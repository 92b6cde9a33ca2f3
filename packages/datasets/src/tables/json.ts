import { InputError, readLines, readWholeText } from '@newsloom/core';
import { isSafeNumber, parse as parseExactly } from 'lossless-json';
import { readFeed } from './feed';
import { addRecords, readRecordsInto } from './records';
import type { TableReader } from './table';

/** A number this long may not fit a double. */
const LONG_NUMBER = /[:,[]\s*-?\d{16}/;

function parse(text: string): unknown {
  try {
    return LONG_NUMBER.test(text)
      ? parseExactly(text, null, (digits) =>
          isSafeNumber(digits) && digits.length < 16 ? Number(digits) : digits,
        )
      : JSON.parse(text);
  } catch (error) {
    throw new InputError(`expected JSON. ${(error as Error).message}.`);
  }
}

export const readJsonLines: TableReader = (table) =>
  readRecordsInto(table, (add) => readLines(table.path, (text, line) => add(parse(text), line)));

/** A list of records. JSON Lines and JSON Feed are often saved under this name too. */
export const readJson: TableReader = async (table) => {
  const { path } = table;
  const text = await readWholeText(path);
  if (/^\s*\{.*\}\s*[\r\n]\s*\{/.test(text)) return readJsonLines(table);
  if (/^\s*\{/.test(text) && text.includes('jsonfeed.org')) return readFeed(table);
  let list: unknown;
  try {
    list = parse(text);
  } catch (error) {
    throw new InputError(`${path}: ${(error as Error).message}`);
  }
  if (!Array.isArray(list)) throw new InputError(`${path}: expected a list of records at the top.`);
  return addRecords(table, list, (index) => `${path}: record ${index + 1}`);
};
