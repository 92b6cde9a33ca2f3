import { InputError, isInputError, readLines, readWholeText } from '@newsloom/core';
import { isSafeNumber, parse as parseExactly } from 'lossless-json';
import type { Columns, Row, TableReader } from './columns';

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

/** Exports leave out empty fields, so each record is searched for its columns. */
class Records<Role extends string> {
  private readonly keys: Set<string> = new Set();
  private last: { keys: string[]; places: number[] } = { keys: [], places: [] };

  constructor(private readonly columns: Columns<Role>) {}

  rowOf(given: unknown): Row<Role> {
    const record = typeof given === 'string' ? { title: given } : given;
    if (typeof record !== 'object' || record === null || Array.isArray(record))
      throw new InputError('expected an object.');
    const keys = Object.keys(record);
    if (
      keys.length !== this.last.keys.length ||
      keys.length === 0 ||
      keys.some((key, index) => key !== this.last.keys[index])
    ) {
      this.last = { keys, places: this.columns.placesIn(keys) };
      for (const key of keys) this.keys.add(key);
    }
    return this.columns.pick(Object.values(record), this.last.places);
  }

  /** A column that no record has is a likelier cause than what `read` stumbles on. */
  async check(path: string, read: () => Promise<void> | void): Promise<Set<Role>> {
    try {
      await read();
    } catch (error) {
      if (this.keys.size > 0) this.columns.check(path, [...this.keys]);
      throw error;
    }
    if (this.keys.size === 0) throw new InputError(`${path}: the file is empty.`);
    return this.columns.check(path, [...this.keys]);
  }
}

export const readJsonLines: TableReader = (path, columns, onRow) => {
  const records = new Records(columns);
  return records.check(path, () => readLines(path, (text, line) => onRow(records.rowOf(parse(text)), line)));
};

/** A list of records. JSON Lines is often saved under this name too. */
export const readJson: TableReader = async (path, columns, onRow) => {
  const text = await readWholeText(path);
  if (/^\s*\{.*\}\s*[\r\n]\s*\{/.test(text)) return readJsonLines(path, columns, onRow);
  const records = new Records(columns);
  let place = '';
  return records.check(path, () => {
    try {
      const list = parse(text);
      if (!Array.isArray(list)) throw new InputError('expected a list of records at the top.');
      list.forEach((record, index) => {
        place = `record ${index + 1}: `;
        onRow(records.rowOf(record), index + 1);
      });
    } catch (error) {
      throw isInputError(error) ? new InputError(`${path}: ${place}${error.message}`) : error;
    }
  });
};

/** Reads objects that are already in memory. The array's name stands for the path, and an index for the line. */
export function arrayReader(rows: readonly unknown[]): TableReader {
  return (name, columns, onRow) => {
    if (!Array.isArray(rows) || rows.length === 0)
      throw new InputError(`${name}: expected an array with at least one object.`);
    const records = new Records(columns);
    return records.check(name, () => {
      for (const [index, record] of rows.entries()) {
        try {
          onRow(records.rowOf(record), index);
        } catch (error) {
          throw isInputError(error) ? InputError.at(name, index, error.message) : error;
        }
      }
    });
  };
}
