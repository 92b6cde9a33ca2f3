import { IdIndex, InputError, IntBuffer, quote, memoize, type Reactions } from '@newsloom/core';
import type { Reading } from '../reading';
import { Columns, fold } from '../tables/columns';
import { readTable, tableNamed } from '../tables/read';
import { idOf, optionalText } from '../tables/values';
import { TimeColumn } from '../times';
import { EVENT_COLUMNS } from './columns';

export const EVENTS_FILE = tableNamed('events?|clicks|interactions|impressions');

export enum Kind {
  /** Read earlier: it counts in histories, and is neither ranked nor live feedback. */
  History,
  Shown,
  Click,
  /** Only a like or a dislike. */
  Reaction,
}

const YES = ['1', 'true', 't', 'yes', 'y'];
const NO = ['0', 'false', 'f', 'no', 'n'];
const MEANINGS = {
  click: [...YES, 'click', 'clicked', 'read', 'open', 'opened', 'pageview'],
  shown: [
    ...NO,
    '',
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

/** The rows of an events file, by column. */
export interface Events {
  readers: Int32Array;
  articles: Int32Array;
  times: Float64Array;
  kinds: Int32Array;
  /** As indices into `impressionIds`; -1 for none. */
  impressions: Int32Array;
  impressionIds: readonly string[];
}

/** `1.0` is `1`, and words lose their case and spacing. */
function wordOf(text: string): string {
  return Number.isNaN(Number(text || NaN)) ? fold(text) : String(Number(text));
}

function kindOf(text: string, clickValues: string[] | undefined): Kind {
  const word = wordOf(text);
  if (clickValues?.includes(word)) return Kind.Click;
  if (word === 'history') return Kind.History;
  if (MEANINGS.like.includes(word) || MEANINGS.dislike.includes(word)) return Kind.Reaction;
  if (clickValues || MEANINGS.shown.includes(word)) return Kind.Shown;
  if (MEANINGS.click.includes(word)) return Kind.Click;
  throw new InputError(
    `cannot tell whether ${quote(text)} is a click. Write 1 or 0, or list the values that are clicks as data.clickValues in a config file.`,
  );
}

function reactionOf(text: string): number {
  const word = wordOf(text);
  if (MEANINGS.like.includes(word) || YES.includes(word)) return 1;
  if (MEANINGS.dislike.includes(word) || word === '-1') return -1;
  if (word === '' || NO.includes(word)) return 0;
  throw new InputError(`expected a reaction such as like, dislike, 1 or -1, found ${quote(text)}.`);
}

export async function readEvents(
  path: string,
  reading: Reading,
  read = readTable,
): Promise<{ events: Events; reactions: Reactions }> {
  const { options } = reading;
  const columns = new Columns(
    EVENT_COLUMNS,
    options.events ?? {},
    (role) => `Name it as data.events.${role} in a config file.`,
  );
  const [readers, articles, kinds, impressions, reactions] = Array.from({ length: 5 }, () => new IntBuffer());
  const [times, impressionIds] = [
    new TimeColumn({ dateOrder: options.dateOrder, hasGaps: true }),
    new IdIndex(),
  ];
  // A column has few distinct values.
  const [toKind, toReaction] = [
    memoize((text: string) => kindOf(text, options.clickValues?.map(wordOf))),
    memoize(reactionOf),
  ];
  let blanks = 0;
  const found = await read(path, columns, (row, line) => {
    readers.push(reading.readers.add(idOf(row.reader, 'reader id')));
    articles.push(reading.articles.rowOf(idOf(row.article, 'article id')));
    const action = optionalText(row.clicked, 'click');
    const kind = toKind(action);
    const time = optionalText(row.time, 'time');
    if (time === '' && kind !== Kind.History && kind !== Kind.Reaction)
      throw new InputError('expected a time, but it is empty.');
    times.add(/^\d\d?:/.test(time) ? `${optionalText(row.date, 'date')} ${time}`.trim() : time, line);
    impressions.push(
      optionalText(row.impression, 'impression id') === ''
        ? -1
        : impressionIds.add(idOf(row.impression, 'impression id')),
    );
    if (action === '') blanks++;
    kinds.push(kind);
    const reaction = toReaction(kind === Kind.Reaction ? action : optionalText(row.reaction, 'reaction'));
    reactions.push(toReaction(optionalText(row.disliked, 'dislike')) === 0 ? reaction : -1);
  });
  if (readers.length === 0) throw new InputError(`${path}: the file has no rows.`);
  const events = {
    readers: readers.toArray(),
    articles: articles.toArray(),
    // A row without a time is from before the log.
    times: times.build(path).map((time) => (Number.isNaN(time) ? -Infinity : time)),
    kinds: found.has('clicked') ? kinds.toArray() : new Int32Array(kinds.length).fill(Kind.Click),
    impressions: impressions.toArray(),
    impressionIds: impressionIds.ids,
  };
  if (!events.kinds.includes(Kind.Click)) throw new InputError(`${path}: no row is a click.`);
  if (found.has('clicked'))
    reading.noteCount(blanks, 'Rows that do not say whether they were clicked, which count as only shown');
  const values = reactions.toArray();
  const reacted = <Values extends Int32Array | Float64Array>(column: Values): Values =>
    column.filter((_, row) => values[row] !== 0) as Values;
  return {
    events,
    reactions: {
      readers: reacted(events.readers),
      articles: reacted(events.articles),
      times: reacted(events.times),
      values: reacted(values),
    },
  };
}
