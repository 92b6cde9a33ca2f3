import { InputError, quote } from '@newsloom/core';

export interface Titles {
  ids: readonly string[];
  titles: readonly string[];
}

function asText(what: string, value: unknown): string {
  if (typeof value === 'object' && value !== null)
    throw new InputError(`expected the ${what} as text, found a list or an object.`);
  return String(value ?? '').trim();
}

export class TitlesBuilder implements Titles {
  readonly ids: string[] = [];
  readonly titles: string[] = [];

  /** An article without a title is kept. Without an id, it gets its number. */
  add(id: unknown, title: unknown): void {
    if (typeof id === 'number' && !Number.isSafeInteger(Math.trunc(id))) {
      throw new InputError(`the id ${quote(String(id))} is too long for a JSON number. Put it in quotes.`);
    }
    this.titles.push(asText('title', title));
    this.ids.push(id === undefined ? String(this.titles.length) : asText('id', id));
  }
}
