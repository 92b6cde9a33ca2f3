// What the values of the `clicked` column mean. The column is decided as a whole.
import { InputError, quote } from '@newsloom/core';
import { fold } from '../tables/columns';

export enum Kind {
  /** Read earlier: it counts in histories, and is neither ranked nor live feedback. */
  History,
  Shown,
  Click,
  /** Only a like or a dislike. */
  Reaction,
  /** A page was read. It is a click, unless a click led to it. */
  View,
  /** Something else that a reader did, such as scrolling. */
  Other,
}

/** The rows of a log, by column. */
export interface Events {
  readers: Int32Array;
  articles: Int32Array;
  times: Float64Array;
  kinds: Int32Array;
  /** As indices into `impressionIds`; -1 for none. */
  impressions: Int32Array;
  impressionIds: readonly string[];
}

const YES = ['1', 'true', 't', 'yes', 'y'];
const NO = ['0', 'false', 'f', 'no', 'n'];
const MEANINGS = {
  click: ['click', 'clicked'],
  view: ['read', 'open', 'opened', 'pageview'],
  shown: [
    'impression',
    'shown',
    'show',
    'display',
    'displayed',
    'exposure',
    'inview',
    'skip',
    'skipped',
    'notclicked',
  ],
  like: ['like', 'liked', 'up', 'upvote', 'thumbsup', 'positive'],
  dislike: ['dislike', 'disliked', 'down', 'downvote', 'thumbsdown', 'negative'],
};
/** Neither a showing nor a click, whatever else the column has. */
const OTHER =
  /scroll|share|comment|bookmark|save|hover|heartbeat|ping|dwell|engagement|session|firstvisit|log(in|out)|sign(in|up)|subscri|purchase|search|video|close|exit|print/;
/** Such a word may be another name for a click or a showing. */
const DOUBTFUL = /click|tap|select|impression|^-?\d/;

/** `1.0` is `1`, and words lose their case and spacing. */
export function wordOf(text: string): string {
  return Number.isNaN(Number(text || NaN)) ? fold(text) : String(Number(text));
}

/** Undefined for a word that only the rest of the column can explain. */
export function kindOf(text: string, clickValues?: string[]): Kind | undefined {
  const word = wordOf(text);
  if (clickValues?.map(wordOf).includes(word)) return Kind.Click;
  if (word === 'history') return Kind.History;
  if (MEANINGS.like.includes(word) || MEANINGS.dislike.includes(word)) return Kind.Reaction;
  if (clickValues || word === '' || NO.includes(word) || MEANINGS.shown.includes(word)) return Kind.Shown;
  if (YES.includes(word) || MEANINGS.click.includes(word)) return Kind.Click;
  if (MEANINGS.view.includes(word)) return Kind.View;
  return OTHER.test(word) && !DOUBTFUL.test(word) ? Kind.Other : undefined;
}

/** An unknown word is some other event only in a column that has words for both a showing and a click. `placeOf` gives its first row. */
export function checkUnknownKinds(
  texts: string[],
  unknown: string[],
  placeOf: (text: string) => string,
): void {
  const words = texts.map(wordOf);
  const isComplete = [MEANINGS.click, MEANINGS.shown].every((meaning) =>
    words.some((word) => meaning.includes(word)),
  );
  const doubtful = unknown.find((text) => !isComplete || DOUBTFUL.test(wordOf(text)));
  if (doubtful !== undefined)
    throw new InputError(
      `${placeOf(doubtful)}: cannot tell whether ${quote(doubtful)} is a click. Write 1 or 0, or list the values that are clicks as data.clickValues in a config file.`,
    );
}

export function reactionOf(text: string): number {
  const word = wordOf(text);
  if (MEANINGS.like.includes(word) || YES.includes(word)) return 1;
  if (MEANINGS.dislike.includes(word) || word === '-1') return -1;
  if (word === '' || NO.includes(word)) return 0;
  throw new InputError(`expected a reaction such as like, dislike, 1 or -1, found ${quote(text)}.`);
}

/** A column with such a value tells showings from clicks, whatever its name. */
export const isShownWord = (word: string): boolean =>
  ['impression', 'shown', 'inview', 'exposure', 'notclicked'].includes(word);
export const isNo = (word: string): boolean => NO.includes(word);
