import { detached } from '@newsloom/core';
import { compile } from 'html-to-text';
import { isNoValue, withoutMarkup } from './tables/values';

/** A news article says what it is about long before this. Of HTML, more is read, since most of it may be markup. */
const MAX_LENGTH = { text: 5000, html: 200_000 };
const SKIPPED = [
  'img',
  'figure',
  'script',
  'style',
  'noscript',
  'iframe',
  'svg',
  'nav',
  'aside',
  'form',
  'hr',
];

let convert: ((html: string) => string) | undefined;

function toText(html: string): string {
  convert ??= compile({
    wordwrap: false,
    limits: { maxDepth: 200 },
    selectors: [
      { selector: 'a', format: 'inline' },
      ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'ul', 'ol', 'li', 'blockquote', 'td', 'th'].map((selector) => ({
        selector,
        format: 'block',
      })),
      ...SKIPPED.map((selector) => ({ selector, format: 'skip' })),
    ],
  });
  return convert(html);
}

/** The beginning of an article's body, as plain text. Empty for anything but text. */
export function bodyOf(value: unknown): string {
  if (typeof value !== 'string' || isNoValue(value.trim())) return '';
  const text = /<\/[a-z]|<(p|br)\b/i.test(value)
    ? toText(value.slice(0, MAX_LENGTH.html))
    : withoutMarkup(value.slice(0, MAX_LENGTH.html));
  return detached(text.trim().slice(0, MAX_LENGTH.text).toWellFormed().trimEnd());
}
