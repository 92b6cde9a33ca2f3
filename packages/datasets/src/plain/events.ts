import { IdIndex, InputError, IntBuffer, memoize, quote, type Reactions } from '@newsloom/core';
import type { Reading } from '../reading';
import { Columns } from '../tables/columns';
import { readTable } from '../tables/read';
import { Table, type Row } from '../tables/table';
import { idOf, textOf } from '../tables/values';
import { isNoTime, momentOf, TimeColumn } from '../times';
import { EVENT_COLUMNS, type EventRole } from './columns';
import { checkUnknownKinds, Kind, kindOf, reactionOf, type Events } from './kinds';
import { dropRepeats, settleViews } from './repeats';
import { UnusedColumns } from './unused';

/** Many visitors share these. */
const NOBODY = /^(anonymous|guest|unknown)$/i;
const isOfImpressions = (path: string): boolean =>
  /impression[^/\\]*([/\\][^/\\]*=[^/\\]*)*([/\\][\d_-]*(part|\d)[^/\\]*)?$/i.test(path);
const MAX_KINDS = 200;

/** Gathers the rows of a log's files. */
class EventRows {
  readonly times: TimeColumn;
  readonly impressionIds: IdIndex = new IdIndex();
  readonly columns: Record<'readers' | 'articles' | 'kinds' | 'impressions' | 'reactions', IntBuffer>;
  /** Each value of the `clicked` column, with the place of its first row. */
  readonly kinds: Map<string, { kind?: Kind; place: string }> = new Map();
  blanks: number = 0;
  /** Whether showings and clicks have times. Undefined before the first. */
  hasTimes?: boolean;
  private readonly toReaction: (text: string) => number = memoize(reactionOf);

  constructor(private readonly reading: Reading) {
    this.times = new TimeColumn({ dateOrder: reading.options.dateOrder, hasGaps: true, areEvents: true });
    const [readers, articles, kinds, impressions, reactions] = Array.from(
      { length: 5 },
      () => new IntBuffer(),
    );
    this.columns = { readers, articles, kinds, impressions, reactions };
  }

  add(row: Row<EventRole>, line: number, table: Table<EventRole>): void {
    const { reading, columns } = this;
    const action = textOf(row.clicked, 'click');
    const kind = this.kindFor(action, table.path, line);
    if (kind === Kind.Other) return table.skip(`Rows of the kind ${quote(action)}`);
    const reader = textOf(row.reader, 'reader id');
    if (reader === '' || (reader.length <= 9 && NOBODY.test(reader)))
      return table.skip('Rows without a reader');
    if (textOf(row.article, 'article id') === '') return table.skip('Rows without an article');
    columns.readers.push(reading.readers.add(idOf(row.reader, 'reader id')));
    columns.articles.push(reading.articles.rowOf(idOf(row.article, 'article id')));
    const time = momentOf(textOf(row.time, 'time'), textOf(row.date, 'date'));
    if (
      kind !== Kind.History &&
      kind !== Kind.Reaction &&
      (this.hasTimes ??= !isNoTime(time)) === isNoTime(time)
    )
      throw new InputError(
        this.hasTimes
          ? 'expected a time, but it is empty.'
          : `found the time ${quote(time)}, but the rows above have none.`,
      );
    this.times.add(time, line, table.path);
    const hasImpression = textOf(row.impression, 'impression id') !== '';
    columns.impressions.push(
      hasImpression ? this.impressionIds.add(idOf(row.impression, 'impression id')) : -1,
    );
    columns.kinds.push(kind);
    const reaction = this.toReaction(kind === Kind.Reaction ? action : textOf(row.reaction, 'reaction'));
    columns.reactions.push(this.toReaction(textOf(row.disliked, 'dislike')) === 0 ? reaction : -1);
    if (action === '') this.blanks++;
  }

  private kindFor(action: string, path: string, line: number): Kind {
    let known = this.kinds.get(action);
    if (!known) {
      this.kinds.set(
        action,
        (known = { kind: kindOf(action, this.reading.options.clickValues), place: `${path}:${line}` }),
      );
      if (this.kinds.size > MAX_KINDS && known.kind === undefined)
        throw new InputError(
          'the column that should say which rows are clicks has too many values. Name another as data.events.clicked in a config file, or set that to "".',
        );
    }
    return known.kind ?? Kind.Other;
  }
}

/** In a log without times, the order of the rows stands in: each impression comes a second after the one above. */
function timesByOrder({ readers, kinds, impressions, times }: Events): Float64Array {
  const firstRows = new Map<string, number>();
  const hasShown = kinds.includes(Kind.Shown);
  let run = 0;
  return times.map((_, row) => {
    if (!hasShown || readers[row] !== readers[row - 1]) run = row;
    if (kinds[row] === Kind.History || kinds[row] === Kind.Reaction) return -Infinity;
    return (
      1000 * (impressions[row] < 0 ? run : firstRows.getOrInsert(`${readers[row]} ${impressions[row]}`, row))
    );
  });
}

export async function readEvents(
  paths: string[],
  reading: Reading,
  read = readTable,
): Promise<{ events: Events; reactions: Reactions; hasTimes: boolean }> {
  const columns = new Columns(
    EVENT_COLUMNS,
    reading.options.events,
    (role) => `Name it as data.events.${role} in a config file.`,
  );
  const rows = new EventRows(reading);
  const unlabelled: { from: number; to: number; kind: Kind }[] = [];
  // Showings come first, or an impression's click would be its first candidate.
  const inOrder = paths.toSorted(
    (left, right) => Number(isOfImpressions(right)) - Number(isOfImpressions(left)),
  );
  const tables = await Array.fromAsync(inOrder, async (path) => {
    const [from, blanks] = [rows.columns.kinds.length, rows.blanks];
    const table: Table<EventRole> = new Table(path, columns, (row, line) => {
      if (row.clicked === undefined || row.time === undefined) unused.add(row);
      rows.add(row, line, table);
    });
    const unused = new UnusedColumns(table);
    await read(table);
    unused.check();
    if (table.found.has('clicked')) return table;
    // Showings and clicks may have a file each.
    const kind = isOfImpressions(path) && !paths.every(isOfImpressions) ? Kind.Shown : Kind.Click;
    unlabelled.push({ from, to: rows.columns.kinds.length, kind });
    rows.blanks = blanks;
    return table;
  });
  const texts = [...rows.kinds.keys()];
  checkUnknownKinds(
    texts,
    texts.filter((text) => rows.kinds.get(text)?.kind === undefined),
    (text) => rows.kinds.get(text)?.place ?? '',
  );
  reading.addTables('events', tables);
  if (rows.columns.readers.length === 0)
    throw new InputError(`${paths[0]}: the file has no rows with a reader and an article.`);

  const all: Events = {
    readers: rows.columns.readers.toArray(),
    articles: rows.columns.articles.toArray(),
    // A row without a time is from before the log.
    times: rows.times.build(paths[0]).map((time) => (Number.isNaN(time) ? -Infinity : time)),
    kinds: rows.columns.kinds.toArray(),
    impressions: rows.columns.impressions.toArray(),
    impressionIds: rows.impressionIds.ids,
  };
  for (const { from, to, kind } of unlabelled) all.kinds.fill(kind, from, to);
  const { hasTimes = false } = rows;
  if (!hasTimes) {
    all.times = timesByOrder(all);
    reading.notes.push(
      'The log has no times, so the order of its rows makes the histories, and the split is random.',
    );
  }
  const [repeats, views] = [dropRepeats(all), settleViews(all)];
  reading.noteCount(repeats, 'Rows that repeat another, which are left out');
  reading.noteCount(views, 'Page views that follow their click, which are left out');
  reading.noteCount(rows.blanks, 'Rows that do not say whether they were clicked, which count as only shown');
  if (!all.kinds.includes(Kind.Click)) throw new InputError(`${paths[0]}: no row is a click.`);

  const values = rows.columns.reactions.toArray();
  const where = <Values extends Int32Array | Float64Array>(
    column: Values,
    holds: (row: number) => boolean,
  ): Values => column.filter((_, row) => holds(row)) as Values;
  const kept = <Values extends Int32Array | Float64Array>(column: Values): Values =>
    repeats + views > 0 ? where(column, (row) => all.kinds[row] !== Kind.Other) : column;
  const hasReactions = values.some(Boolean);
  const reacted = <Values extends Int32Array | Float64Array>(column: Values): Values =>
    hasReactions ? where(column, (row) => values[row] !== 0) : (column.slice(0, 0) as Values);
  return {
    events: {
      ...all,
      readers: kept(all.readers),
      articles: kept(all.articles),
      times: kept(all.times),
      kinds: kept(all.kinds),
      impressions: kept(all.impressions),
    },
    reactions: {
      readers: reacted(all.readers),
      articles: reacted(all.articles),
      times: reacted(all.times),
      values: reacted(values),
    },
    hasTimes,
  };
}
