// A cell as text or as a list, whichever format it came from.
import { InputError, quote } from '@newsloom/core';
import { detached } from '../fields';

/** How table tools write an empty cell. */
const EMPTY = /^(null|nan|nat|none|n\/a|#n\/a|\\N)$/i;

export function textOf(value: unknown, what: string): string {
  if (typeof value === 'string') return value.trim();
  if (value instanceof Date) {
    if (Number.isNaN(value.getTime())) throw new InputError(`the ${what} is an invalid Date.`);
    return value.toISOString();
  }
  if (typeof value === 'object' && value !== null)
    throw new InputError(`expected the ${what} as text, found a list or an object.`);
  return value === undefined || value === null || Number.isNaN(value) ? '' : String(value);
}

export function optionalText(value: unknown, what: string): string {
  const text = textOf(value, what);
  return text.length <= 4 && EMPTY.test(text) ? '' : text;
}

export function idOf(value: unknown, what: string): string {
  const id = textOf(value, what);
  if (id === '')
    throw new InputError(`expected ${/^[aeiou]/.test(what) ? 'an' : 'a'} ${what}, but it is empty.`);
  if (typeof value === 'number' ? Math.abs(value) > Number.MAX_SAFE_INTEGER : /^\d[.,]\d+E\+\d+$/i.test(id))
    throw new InputError(`the ${what} ${quote(id)} has lost digits. Save that column as text.`);
  return detached(id);
}

function parseList(text: string, what: string): unknown[] {
  // Python writes a list of ids with single quote marks, and NumPy also without commas.
  if (/^\[\s*'/.test(text))
    return Array.from(text.matchAll(/'([^']*)'|"([^"]*)"/g), ([, single, double]) => single ?? double);
  try {
    return JSON.parse(text) as unknown[];
  } catch {
    throw new InputError(`expected the ${what} as a JSON list, found ${quote(text)}.`);
  }
}

/** A list, a list in JSON, or text with bars, semicolons or commas between its items. */
export function listIn(value: unknown, what: string): unknown[] {
  if (Array.isArray(value)) return value.filter((item) => item !== null && item !== undefined);
  const text = optionalText(value, what);
  if (text[0] === '[') return listIn(parseList(text, what), what);
  return text
    .split(['|', ';'].find((separator) => text.includes(separator)) ?? ',')
    .map((item) => item.trim())
    .filter(Boolean);
}
