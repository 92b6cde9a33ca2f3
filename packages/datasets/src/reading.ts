import { IdIndex, withoutLabels, type Controls, type Dataset, type Impressions } from '@newsloom/core';
import { ArticlesBuilder } from './articles-builder';
import { KnowledgeBuilder } from './knowledge/builder';
import type { ARTICLE_COLUMNS, EVENT_COLUMNS } from './plain/columns';
import type { DateOrder } from './times';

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

/** What a format's reader fills in. */
export class Reading {
  readonly articles: ArticlesBuilder = new ArticlesBuilder();
  readonly knowledge: KnowledgeBuilder;
  readonly readers: IdIndex = new IdIndex();
  readonly parts: Impressions[] = [];
  readonly unlabelled: Dataset['unlabelled'] = [];
  readonly notes: string[] = [];
  candidates: Dataset['candidates'] = 'shown';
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
  readArticles(reading: Reading): Promise<void>;
  readLogs(reading: Reading): Promise<void>;
  /** Instead of `readLogs`, where the format allows it. */
  streamLastLog?(reading: Reading, onBatch: (log: Impressions) => Promise<void>): Promise<void>;
}
