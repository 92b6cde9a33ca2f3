import { detached, type Details, type FieldValue } from '@newsloom/core';
import { fold } from '../tables/columns';
import type { Row, Table } from '../tables/table';
import { listIn, textOf } from '../tables/values';

/** An article's text is no field, and nor is anything longer than this. */
const BODY = /^(body|(full|article)?(text|content)|html|)$/;
const MAX_LENGTH = 2000;

export const isFieldName = (name: string): boolean => !BODY.test(fold(name));

function fieldOf(value: unknown): FieldValue | undefined {
  if (typeof value === 'boolean' || Number.isFinite(value)) return value as FieldValue;
  if (Array.isArray(value)) return value.flatMap((item) => (typeof item === 'object' ? [] : String(item)));
  if (typeof value === 'object' && !(value instanceof Date)) return undefined;
  const text = textOf(value, 'field');
  if (/^(true|false)$/i.test(text)) return /t/i.test(text);
  return text === '' || text.length > MAX_LENGTH ? undefined : detached(text);
}

/** A page may put it into a link, where another scheme could run code. */
export const isWebAddress = (text: string): boolean =>
  /^https?:$/.test(URL.parse(text, 'https://localhost')?.protocol ?? '');

function addressOf(value: unknown): string | undefined {
  return typeof value === 'string' && textOf(value, 'address') && isWebAddress(value)
    ? value.trim()
    : undefined;
}

/** The columns without a role become fields, as do the keys of an object in `fields`. */
export function detailsIn<Role extends string>(row: Row<keyof Details>, table: Table<Role>): Details {
  const others = table.isHeadless ? [] : table.unusedCells().filter(([name]) => table.columns.keeps(name));
  for (const [name] of others) table.fields.add(name);
  const given =
    typeof row.fields === 'object' ? Object.entries(row.fields ?? {}) : [['fields', row.fields] as const];
  const fields = [...others, ...given]
    .map(([name, value]) => [name.trim(), fieldOf(value)])
    .filter(([, value]) => value !== undefined);
  const tags = listIn(row.tags, 'tags').map((tag) => textOf(tag, 'tag'));
  return {
    url: addressOf(row.url),
    image: addressOf(row.image),
    tags: tags.length > 0 ? tags : undefined,
    fields: fields.length > 0 ? Object.fromEntries(fields) : undefined,
  };
}
