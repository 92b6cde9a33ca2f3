import { InputError, quote } from '@newsloom/core';
import { fold } from '../tables/columns';
import type { Table } from '../tables/table';
import { isPlausible, TimeReader } from '../time-spellings';
import type { EventRole } from './columns';
import { isNo, isShownWord, wordOf } from './kinds';

const LABEL_NAME =
  /cli[ck]k?|label|target|outcome|response|engaged|interact|convert|chosen|selected|opened|tapped|^y$|^(is|has|was|did)?read$/;
/** Every row is looked at at first, and later a run of rows now and then. */
const SAMPLE = { first: 2000, period: 1000, run: 20 };

function isTime(value: unknown): boolean {
  try {
    return value instanceof Date || new TimeReader().read(String(value).trim()).some(isPlausible);
  } catch {
    return false;
  }
}

/** Looks through a log's unused columns for the label or the time under another name. Without the label, every row would be a click. */
export class UnusedColumns {
  /** By name: up to three values, and whether two rows that were shown together differ. */
  private readonly columns: Map<
    string,
    { words: Set<string>; last: string; variesWithin: boolean; areTimes: boolean }
  > = new Map();
  private rows: number = 0;
  private lastGroup: string = '';

  constructor(private readonly table: Table<EventRole>) {}

  /** Rows with one reader, time and impression id are a group. */
  add(row: Record<EventRole, unknown>): void {
    if (this.rows++ >= SAMPLE.first && this.rows % SAMPLE.period >= SAMPLE.run) return;
    const group = `${row.reader} ${row.impression ?? row.time}`;
    for (const [name, value] of this.table.unusedCells()) {
      const word = wordOf(String(value ?? '').trim());
      const column = this.columns.getOrInsertComputed(name, () => ({
        words: new Set(),
        last: word,
        variesWithin: false,
        areTimes: row.time === undefined && !/^\d{5}$/.test(word) && isTime(value),
      }));
      column.variesWithin ||= group === this.lastGroup && word !== column.last;
      column.last = word;
      if (column.words.size < 3 || isShownWord(word)) column.words.add(word);
    }
    this.lastGroup = group;
  }

  check(): void {
    const { path, found, columns, names } = this.table;
    const lacks = (role: EventRole): boolean => !found.has(role) && columns.given[role] === undefined;
    for (const [name, { words, variesWithin, areTimes }] of this.columns) {
      if (lacks('time') && areTimes) throw columns.lackOf('time', path, [...names]);
      const isNamedSo = LABEL_NAME.test(fold(name));
      const isBinary =
        words.size <= 2 &&
        (isNamedSo ? words.size === 2 || words.values().some(isNo) : words.size === 2 && variesWithin);
      if (lacks('clicked') && (isBinary || words.values().some(isShownWord)))
        throw new InputError(
          `${path}: does the column ${quote(name)} say which rows are clicks? If so, name it as data.events.clicked in a config file. If every row is a click, set that to "".`,
        );
    }
  }
}
