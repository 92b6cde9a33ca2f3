import { InputError, readLines } from '@newsloom/core';
import { fieldsOf, HEADER_LINES } from '../fields';
import { Columns, type Column } from '../tables/columns';
import { firstLines } from '../tables/delimited';
import { isNoValue } from '../tables/values';

/** A file that needs no header. */
export interface RecordFormat {
  /** In their usual order, each with the names that a header may give it. */
  columns: Record<string, RegExp | Column>;
  /** How many of them a line must have. */
  required: number;
  /** Spaces may separate the fields. */
  allowsSpaces?: boolean;
}

/** A copy saved from a table may have a header. Gives each column's place if this line is one. One unknown name is the column that is left. */
function placesIn(fields: string[], { columns, required }: RecordFormat): number[] | undefined {
  const usual = Object.entries(columns).map(([role, column]) => [
    role,
    column instanceof RegExp ? { pattern: column } : column,
  ]);
  const places = new Columns(Object.fromEntries(usual)).placesIn(fields);
  const missing = places.slice(0, required).filter((place) => place < 0).length;
  if (
    missing === 1 &&
    required > 2 &&
    fields.length === required &&
    fields.every((field) => field.length > 1)
  )
    return places.with(
      places.indexOf(-1),
      fields.findIndex((_, place) => !places.includes(place)),
    );
  return missing > 0 ? undefined : places;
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
  const isSpaced =
    format.allowsSpaces &&
    (await firstLines(path)).every(
      (text) => /^ *([^\s]+ +[^\s]+ +[^\s]+ *)?$/.test(text) && !/[,;|] |[,;|].*[,;|]/.test(text),
    );
  /** What is wrong with the first line, unless a header follows and shows it to be a title. */
  let doubt: InputError | undefined;
  await readLines(
    path,
    (text, line) => {
      const fields = isSpaced ? text.trim().split(/ +/) : fieldsOf(text);
      for (let place = 0; place < fields.length; place++) if (isNoValue(fields[place])) fields[place] = '';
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
