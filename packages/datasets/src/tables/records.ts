// Tables whose rows are objects. Exports leave out empty fields, so each record is searched for its columns.
import { InputError, isInputError } from '@newsloom/core';
import type { Table, TableReader } from './table';

/** `read` calls its argument with each record. A column that no record has is a likelier cause than what it stumbles on. */
export async function readRecordsInto<Role extends string>(
  table: Table<Role>,
  read: (add: (record: unknown, line: number) => void) => Promise<void> | void,
): Promise<void> {
  let last: string[] = [];
  try {
    await read((given, line) => {
      const record = typeof given === 'string' ? { title: given } : given;
      if (typeof record !== 'object' || record === null || Array.isArray(record))
        throw new InputError('expected an object.');
      const keys = Object.keys(record);
      if (keys.length !== last.length || keys.length === 0 || keys.some((key, index) => key !== last[index]))
        table.setHeader((last = keys));
      table.add(Object.values(record), line);
    });
  } catch (error) {
    if (table.names.size > 0) table.check();
    throw error;
  }
  if (table.names.size === 0) throw new InputError(`${table.path}: the file is empty.`);
  table.check();
}

/** `placeOf` names a record in a message. Its line is its index plus `first`. */
export function addRecords<Role extends string>(
  table: Table<Role>,
  records: readonly unknown[],
  placeOf: (index: number) => string,
  first: number = 1,
): Promise<void> {
  return readRecordsInto(table, (add) => {
    for (const [index, record] of records.entries()) {
      try {
        add(record, first + index);
      } catch (error) {
        throw isInputError(error) ? new InputError(`${placeOf(index)}: ${error.message}`) : error;
      }
    }
  });
}

/** Reads objects that are already in memory. The array's name stands for the path, and an index for the line. */
export function arrayReader(rows: readonly unknown[]): TableReader {
  return (table) => {
    if (!Array.isArray(rows) || rows.length === 0)
      throw new InputError(`${table.path}: expected an array with at least one object.`);
    return addRecords(table, rows, (index) => `${table.path}:${index}`, 0);
  };
}
