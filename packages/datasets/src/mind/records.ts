import { InputError, readLines } from '@newsloom/core';
import { fieldsOf, HEADER_LINES } from '../fields';

export interface RecordFormat {
  /** In MIND's order, each with the names that a header may give it, in lower case and letters only. */
  columns: Record<string, RegExp>;
  /** How many of them a line must have. */
  required: number;
}

/** MIND's files have no header, but a copy saved from a table may. Gives each column's place if this line is one. */
function placesIn(fields: string[], { columns, required }: RecordFormat): number[] | undefined {
  const names = fields.map((field) => field.toLowerCase().replace(/[\s_-]/g, ''));
  const places = Object.values(columns).map((pattern) => names.findIndex((name) => pattern.test(name)));
  return places.slice(0, required).includes(-1) ? undefined : places;
}

/** Calls `onRecord` with each line's fields, one for each of the format's columns. */
export async function readRecords(
  path: string,
  format: RecordFormat,
  onRecord: (fields: string[], line: number) => void,
  afterLines?: () => Promise<void>,
): Promise<void> {
  const names = Object.keys(format.columns);
  let [least, most] = [format.required, names.length];
  let places: number[] | undefined;
  let records = 0;
  /** What is wrong with the first line, unless a header follows and shows it to be a title. */
  let doubt: InputError | undefined;
  await readLines(
    path,
    (text, line) => {
      const fields = fieldsOf(text);
      while (fields.length > least && fields[fields.length - 1] === '') fields.pop();
      if (fields.every((field) => field === '')) return;
      if (records === 0 && !places && line <= HEADER_LINES && (places = placesIn(fields, format))) {
        [least, most, doubt] = [Math.max(...places.slice(0, format.required)) + 1, fields.length, undefined];
        return;
      }
      if (doubt) return;
      const filled =
        records === 0 && !places && fields.filter(Boolean).length < Math.min(3, least)
          ? fields.findLastIndex(Boolean) + 1
          : fields.length;
      if (filled < least || filled > most) {
        const message = `expected ${most} tab-separated columns (${places ? 'as in the header' : names.join(', ')}), found ${filled}.`;
        if (records > 0) throw new InputError(message);
        doubt = InputError.at(path, line, message);
        return;
      }
      while (fields.length < most) fields.push('');
      onRecord(places?.map((place) => fields[place] ?? '') ?? fields, line);
      records++;
    },
    afterLines,
  );
  if (doubt) throw doubt;
  if (records === 0) throw new InputError(`${path}: the file has no rows.`);
}
