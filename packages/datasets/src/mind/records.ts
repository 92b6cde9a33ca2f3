import { InputError, readLines } from '@newsloom/core';
import { fieldsOf } from '../fields';

export interface RecordFormat {
  columns: string[];
  /** How many columns a line must have. */
  required: number;
  /** MIND's files have no header, but a copy saved from a table may. */
  isHeader(fields: string[]): boolean;
}

/** How far down a header may stand, below a title. */
const HEADER_LINES = 8;

/** Calls `onRecord` with each line's fields, as many as the format has columns. */
export async function readRecords(
  path: string,
  format: RecordFormat,
  onRecord: (fields: string[], line: number) => void,
): Promise<void> {
  const { columns, required } = format;
  let records = 0;
  /** What is wrong with the first line, unless a header follows and shows it to be a title. */
  let doubt: { line: number; message: string } | undefined;
  await readLines(path, (text, line) => {
    const fields = fieldsOf(text);
    while (fields.length > required && fields[fields.length - 1] === '') fields.pop();
    if (fields.every((field) => field === '')) return;
    if (records === 0 && line <= HEADER_LINES && format.isHeader(fields)) return void (doubt = undefined);
    if (doubt) return;
    const mayBeTitle =
      records === 0 &&
      fields.filter(Boolean).length < Math.min(3, required) &&
      !(fields.length >= required && fields[required - 1]);
    if (fields.length < required || fields.length > columns.length || mayBeTitle) {
      const found = mayBeTitle ? fields.findLastIndex(Boolean) + 1 : fields.length;
      const message = `expected ${columns.length} tab-separated columns (${columns.join(', ')}), found ${found}.`;
      if (!mayBeTitle) throw new InputError(message);
      return void (doubt = { line, message });
    }
    while (fields.length < columns.length) fields.push('');
    onRecord(fields, line);
    records++;
  });
  if (doubt) throw InputError.at(path, doubt.line, doubt.message);
  if (records === 0) throw new InputError(`${path}: the file has no rows.`);
}
