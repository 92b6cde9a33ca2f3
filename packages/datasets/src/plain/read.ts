import {
  concatLists,
  groupByKey,
  InputError,
  listAt,
  ListsBuilder,
  range,
  take,
  toLists,
  type Lists,
  type ReaderHistories,
} from '@newsloom/core';
import { join } from 'node:path';
import { unreadIn } from '../account';
import type { Folder } from '../folder';
import { copyHistories } from '../histories';
import { readTable } from '../tables/read';
import type { Format, Reading } from '../reading';
import { readArticles } from './articles';
import { readEvents } from './events';
import { Kind, type Events } from './kinds';
import { feedbackFrom } from './feedback';
import { sampledSlates } from './negatives';
import { shownSlates } from './slates';

type Rows = Pick<Events, 'readers' | 'articles' | 'times'>;

const NO_SLATES = { ids: [], firstRows: new Int32Array(), candidates: toLists([]), labels: new Uint8Array() };

function byReader({ readers }: Rows, rows: Int32Array, count: number): Lists {
  const { offsets, values } = groupByKey(take(readers, rows), count);
  return { offsets, values: take(rows, values) };
}

/** The place of the first of `rows[start … end)` that is not before `time`. */
function firstFrom(time: number, times: Float64Array, rows: Int32Array, start: number, end: number): number {
  while (start < end) {
    const middle = (start + end) >>> 1;
    if (times[rows[middle]] < time) start = middle + 1;
    else end = middle;
  }
  return start;
}

/** For each of the `asked` impressions, the articles of its reader's `rows` from strictly before it. `rows` are in the order of time. */
function earlierArticles(
  table: Rows,
  rows: Int32Array,
  asked: Omit<Rows, 'articles'>,
  reading: Reading,
): Lists {
  const own = byReader(table, rows, reading.readers.size);
  const starts = take(own.offsets, asked.readers);
  const ends = asked.readers.map((reader, at) =>
    firstFrom(asked.times[at], table.times, own.values, starts[at], own.offsets[reader + 1]),
  );
  return copyHistories(take(table.articles, own.values), starts, ends, reading);
}

/** The rows that make histories, without any history row that repeats a click of the same time. */
function historyRowsOf({ readers, articles, times, kinds }: Events, order: Int32Array): Int32Array {
  const keyOf = (row: number): string => `${readers[row]} ${articles[row]} ${times[row]}`;
  const clicks = order.filter((row) => kinds[row] === Kind.Click);
  if (!kinds.includes(Kind.History)) return clicks;
  const clicked = new Set(Array.from(clicks, keyOf));
  return order.filter(
    (row) => kinds[row] === Kind.Click || (kinds[row] === Kind.History && !clicked.has(keyOf(row))),
  );
}

/** Each reader's history at the end of the log. As in the service, a click takes the place of earlier ones on its article. */
function finalHistories({ articles, times, kinds }: Events, rowsByReader: Lists): ReaderHistories {
  const kept = new ListsBuilder();
  for (let reader = 0; reader < rowsByReader.offsets.length - 1; reader++) {
    const rows = listAt(rowsByReader, reader);
    const latest = new Map(Array.from(rows, (row) => [articles[row], row]));
    const isKept = (row: number, last: number = row): boolean =>
      last === row || (kinds[row] === Kind.History && kinds[last] === Kind.History);
    kept.addList(rows.filter((row) => isKept(row, latest.get(articles[row]))));
  }
  const { offsets, values } = kept.build();
  return {
    articles: { offsets, values: take(articles, values) },
    times: Float64Array.from(values, (row) => times[row]),
  };
}

export async function readLog(paths: string[], reading: Reading, read = readTable): Promise<void> {
  const [path] = paths;
  const { events, reactions, hasTimes } = await readEvents(paths, reading, read);
  const { kinds, times } = events;
  if (reactions.values.length > 0) reading.reactions = reactions;
  // At one moment, what was shown comes before what was clicked.
  const order = range(times.length).sort(
    (left, right) => times[left] - times[right] || kinds[left] - kinds[right] || left - right,
  );
  const clicks = order.filter((row) => kinds[row] === Kind.Click);
  const hasShown = kinds.includes(Kind.Shown);
  const { slateOfRow, ...shown } = hasShown
    ? shownSlates(events, byReader(events, order, reading.readers.size))
    : { ...NO_SLATES, slateOfRow: new Int32Array(times.length).fill(-1) };
  const sampled = clicks.some((row) => slateOfRow[row] < 0)
    ? sampledSlates(events, clicks, slateOfRow, reading)
    : NO_SLATES;
  const firstRows = toLists([shown.firstRows, sampled.firstRows]).values;
  if (firstRows.length === 0)
    throw new InputError(
      `${path}: there are no negatives to sample. That takes a click on one of at least two articles that others clicked in the 48 hours before it.`,
    );
  if (hasShown && shown.labels.length === shown.firstRows.length)
    throw new InputError(
      `${path}: no two rows share an impression, so there is nothing to rank. Give the rows that were shown together one impression id, or one time.`,
    );

  const asked = {
    readers: take(events.readers, firstRows),
    times: Float64Array.from(firstRows, (row) => times[row]),
  };
  const reacted = (value: number): Lists | undefined => {
    const rows = range(reactions.values.length).filter((row) => reactions.values[row] === value);
    rows.sort((left, right) => reactions.times[left] - reactions.times[right] || left - right);
    return reading.reactions && earlierArticles(reactions, rows, asked, reading);
  };
  const historyRows = historyRowsOf(events, order);
  if (hasTimes)
    reading.histories = finalHistories(events, byReader(events, historyRows, reading.readers.size));
  reading.parts.push({
    ids: [...shown.ids, ...sampled.ids],
    candidates: concatLists([shown.candidates, sampled.candidates]),
    labels: new Uint8Array(Buffer.concat([shown.labels, sampled.labels])),
    readers: asked.readers,
    times: hasTimes ? asked.times : asked.times.map(() => NaN),
    histories: earlierArticles(events, historyRows, asked, reading),
    feedback: hasTimes ? feedbackFrom(events, shown, slateOfRow) : undefined,
    liked: reacted(1),
    disliked: reacted(-1),
    ...(hasShown &&
      sampled.ids.length > 0 && { isSampled: new Uint8Array(firstRows.length).fill(1, shown.ids.length) }),
  });
}

/** Files of articles, and files of events. */
export function plainFormat(folder: Folder, articleFiles: string[], logFiles: string[]): Format {
  const missing = (name: string, job: string): InputError =>
    new InputError(
      `${join(folder.path, `${name}.csv`)}: no such file, nor one in TSV, JSON Lines, Parquet or Excel. It ${job}.${unreadIn(folder)}`,
    );
  if (articleFiles.length === 0) throw missing('articles', 'describes the articles that the log names');
  return {
    articleFiles,
    logFiles,
    readArticles: (reading) => readArticles(articleFiles, reading),
    readLogs: (reading) =>
      logFiles.length > 0
        ? readLog(logFiles, reading)
        : Promise.reject(missing('events', 'holds the click log')),
  };
}
