// A cell as text or as a list, whichever format it came from.
import { detached, InputError, quote } from '@newsloom/core';
import { decodeHTMLStrict } from 'entities';

/** How databases, spreadsheets and analytics tools write that there is no value. */
const NO_VALUE = /^([(<[]?(null|nil|none|nan|nat|#?n\/?a|undefined|not set)[)>\]]?|\\N|-)$/i;
const LONGEST_NO_VALUE = 11;
/** Other text between angle brackets is kept. */
const TAGS = {
  inline:
    /<\/?(a|abbr|b|cite|code|em|font|i|mark|q|s|small|span|strong|sub|sup|u|wbr)(\s[^<>]*=[^<>]*)?\s*\/?>|<!\[CDATA\[|\]\]>/gi,
  block: /<\/?(blockquote|br|div|figcaption|figure|h[1-6]|hr|img|li|ol|p|ul)(\s[^<>]*=[^<>]*)?\s*\/?>/gi,
};

export const isNoValue = (text: string): boolean => text.length <= LONGEST_NO_VALUE && NO_VALUE.test(text);

function spelled(value: unknown, what: string): string {
  if (typeof value === 'string') return value.trim();
  if (value instanceof Date) {
    if (Number.isNaN(value.getTime())) throw new InputError(`the ${what} is an invalid Date.`);
    return value.toISOString();
  }
  if (typeof value === 'object' && value !== null)
    throw new InputError(`expected the ${what} as text, found a list or an object.`);
  return value === undefined || value === null || Number.isNaN(value) ? '' : String(value);
}

/** Empty where the cell has no value. */
export function textOf(value: unknown, what: string): string {
  const text = spelled(value, what);
  return isNoValue(text) ? '' : text;
}

/** Without HTML's tags and character references, which feeds often escape twice. */
export function withoutMarkup(text: string): string {
  if (!text.includes('<') && !text.includes('&')) return text;
  const plain = decodeHTMLStrict(decodeHTMLStrict(text)).replace(TAGS.inline, '').replace(TAGS.block, ' ');
  return plain === text ? text : plain.replace(/\s+/g, ' ').trim();
}

export function idOf(value: unknown, what: string): string {
  const id = textOf(value, what);
  if (id === '')
    throw new InputError(`expected ${/^[aeiou]/.test(what) ? 'an' : 'a'} ${what}, but it is empty.`);
  if (
    typeof value === 'number' ? Math.abs(value) > Number.MAX_SAFE_INTEGER : /^\d([.,]\d+)?E\+\d+$/i.test(id)
  )
    throw new InputError(
      `the ${what} ${quote(id)} has lost digits: a spreadsheet has rounded it. Export the ids again, as text.`,
    );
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
  const text = textOf(value, what);
  if (text[0] === '[') return listIn(parseList(text, what), what);
  return text
    .split(['|', ';'].find((separator) => text.includes(separator)) ?? ',')
    .map((item) => item.trim())
    .filter(Boolean);
}
