import {
  IdIndex,
  withoutLabels,
  type Controls,
  type Dataset,
  type FileAccount,
  type Impressions,
} from '@newsloom/core';
import { basename } from 'node:path';
import { ArticlesBuilder } from './articles-builder';
import { KnowledgeBuilder } from './knowledge/builder';
import type { ARTICLE_COLUMNS, EVENT_COLUMNS } from './plain/columns';
import type { Table } from './tables/table';
import type { DateOrder } from './time-spellings';

export interface ReadOptions extends Controls {
  /** The columns of a plain articles file, where their names are not usual ones. */
  articles?: Partial<Record<keyof typeof ARTICLE_COLUMNS, string>>;
  /** The same for the events. */
  events?: Partial<Record<keyof typeof EVENT_COLUMNS, string>>;
  /** The values of the `clicked` column that mean a click. Every other then means that the article was only shown. */
  clickValues?: string[];
  /** For dates like 9/11/2019, where the column cannot tell. */
  dateOrder?: DateOrder;
  /** The undated articles that no log names are from before the log, so the bench may learn from their text. */
  undatedAreOlder?: boolean;
  /** Of the labels in an RDF graph. Default `en`. */
  language?: string;
}

function headlessNote({ path, columns = {}, unusedColumns = [] }: FileAccount): string {
  const rest = unusedColumns.length > 0 ? ` Left out: ${unusedColumns.join(', ')}.` : '';
  return `${basename(path)} has no header, and is read as ${Object.keys(columns).join(' and ')}.${rest}`;
}

/** What a format's reader fills in. */
export class Reading {
  readonly articles: ArticlesBuilder = new ArticlesBuilder();
  readonly knowledge: KnowledgeBuilder;
  readonly readers: IdIndex = new IdIndex();
  readonly parts: Impressions[] = [];
  readonly unlabelled: Dataset['unlabelled'] = [];
  readonly notes: string[] = [];
  readonly files: FileAccount[] = [];
  candidates: Dataset['candidates'] = 'shown';
  /** An articles file's further columns become fields. */
  keepsFields: boolean = true;
  reactions?: Dataset['reactions'];
  histories?: Dataset['histories'];

  constructor(readonly options: ReadOptions) {
    this.knowledge = new KnowledgeBuilder(this.articles.entityIndex, options.language ?? 'en');
  }

  addLog(path: string, { log, isLabelled }: { log: Impressions; isLabelled: boolean }): void {
    if (isLabelled) this.parts.push(log);
    else {
      this.unlabelled.push({ ...withoutLabels(log), ids: log.ids });
      this.notes.push(`${path} has no labels, so it is left out of the split.`);
    }
  }

  /** Accounts for tables that have been read, and notes what was left out. */
  addTables<Role extends string>(content: string, tables: Table<Role>[]): void {
    const counts = new Map<string, number>();
    for (const table of tables) {
      const account = table.account(content);
      this.files.push(account);
      for (const [what, count] of Object.entries(account.skipped ?? {}))
        counts.set(what, count + (counts.get(what) ?? 0));
      if (table.isHeadless) this.notes.push(headlessNote(account));
    }
    const where = tables.length === 1 ? basename(tables[0].path) : `the ${content}`;
    for (const [what, count] of counts) this.noteCount(count, `${what} in ${where}, which are left out`);
  }

  /** Notes a count, unless it is 0. */
  noteCount(count: number, what: string): void {
    if (count > 0) this.notes.push(`${what}: ${count.toLocaleString('en')}.`);
  }
}

/** A layout of files. Articles come first, since a log names them. */
export interface Format {
  /** The files that describe the articles, and those of the log, for messages. */
  articleFiles: string[];
  logFiles: string[];
  /** The name that its leaderboard expects inside a submission's zip, if not MIND's. */
  submissionName?: string;
  readArticles(reading: Reading): Promise<void>;
  readLogs(reading: Reading): Promise<void>;
  /** Instead of `readLogs`, where the format allows it. */
  streamLastLog?(reading: Reading, onBatch: (log: Impressions) => Promise<void>): Promise<void>;
}
