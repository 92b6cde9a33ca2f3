import { explainFileError, InputError } from '@newsloom/core';
import type { NewArticle } from '@newsloom/recommender';
import { createHash } from 'node:crypto';
import { closeSync, fsync, openSync, realpathSync } from 'node:fs';
import { DatabaseSync, type StatementSync } from 'node:sqlite';
import { promisify } from 'node:util';
import type { GivenEvent } from './schemas';

/** "NLOM", which tells this database from any other. */
const APPLICATION_ID = 0x4e4c4f4d;
const VERSION = 1;
const ROWS_PER_PAGE = 2000;
const SQLITE = { busy: 5, corrupt: 11, notADatabase: 26 };

const TABLES = `
  CREATE TABLE articles (id TEXT PRIMARY KEY, article TEXT, removed INTEGER NOT NULL);
  CREATE TABLE events (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    reader TEXT NOT NULL,
    event TEXT NOT NULL,
    trained_until REAL NOT NULL
  );
  CREATE INDEX events_by_reader ON events (reader);
  CREATE TABLE erased (digest TEXT PRIMARY KEY);
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${VERSION};`;

type Timed<Event> = Event extends GivenEvent ? Omit<Event, 'time'> & { time: number } : never;
export type StoredEvent = Timed<GivenEvent>;

export const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex');

/** The articles, events and erasures since training. A change outlives the process at once, and a power cut after `flush`. */
export class Store {
  private readonly database: DatabaseSync;
  private readonly statements: Map<string, StatementSync> = new Map();
  /** The write-ahead log's descriptor. */
  private log?: number;

  constructor(path: string) {
    try {
      // Clicks are for the owner alone.
      if (path !== ':memory:') closeSync(openSync(path, 'a', 0o600));
    } catch (error) {
      throw explainFileError(path, error);
    }
    this.database = new DatabaseSync(path, { returnArrays: true });
    try {
      this.setUp(path);
    } catch (error) {
      this.database.close();
      const code = (error as { errcode: number }).errcode & 0xff;
      if (code === SQLITE.busy) throw new InputError(`${path}: another service is using this database.`);
      throw code === SQLITE.notADatabase || code === SQLITE.corrupt
        ? new InputError(`${path}: not a database, or a damaged one.`)
        : error;
    }
  }

  /** `article` is absent for one of the model's own that was removed. */
  articles(): { id: string; article?: NewArticle; isRemoved: boolean }[] {
    return this.all<[string, string | null, number]>(
      'SELECT id, article, removed FROM articles ORDER BY rowid',
    ).map(([id, article, removed]) => ({
      id,
      article: article === null ? undefined : JSON.parse(article),
      isRemoved: removed === 1,
    }));
  }

  addArticles(articles: NewArticle[]): void {
    const put = this.prepared(
      'INSERT INTO articles VALUES (?, ?, 0) ON CONFLICT (id) DO UPDATE SET article = excluded.article, removed = 0',
    );
    this.transaction(() => articles.forEach((article) => put.run(article.id, JSON.stringify(article))));
  }

  removeArticle(id: string): void {
    this.prepared('INSERT INTO articles VALUES (?, NULL, 1) ON CONFLICT (id) DO UPDATE SET removed = 1').run(
      id,
    );
  }

  /** Gives those whose id is new. `trainedUntil` tells which model took them. */
  addEvents(events: StoredEvent[], trainedUntil: number): StoredEvent[] {
    const put = this.prepared(
      'INSERT INTO events (id, reader, event, trained_until) VALUES (?, ?, ?, ?) ON CONFLICT (id) DO NOTHING',
    );
    return this.transaction(() =>
      events.filter(
        (event) => put.run(event.id, event.reader, JSON.stringify(event), trainedUntil).changes > 0,
      ),
    );
  }

  /** In the order of arrival, a page at a time. */
  *events(): Generator<{ event: StoredEvent; trainedUntil: number }[]> {
    for (let last = 0; ;) {
      const rows = this.all<[number, string, number]>(
        'SELECT number, event, trained_until FROM events WHERE number > ? ORDER BY number LIMIT ?',
        last,
        ROWS_PER_PAGE,
      );
      if (rows.length === 0) return;
      [last] = rows[rows.length - 1];
      yield rows.map(([, event, trainedUntil]) => ({ event: JSON.parse(event), trainedUntil }));
    }
  }

  /** A digest of the id stays, so that the reader is also erased from any model that is loaded later. */
  eraseReader(id: string): void {
    this.transaction(() => {
      this.prepared('DELETE FROM events WHERE reader = ?').run(id);
      this.prepared('INSERT OR IGNORE INTO erased VALUES (?)').run(digestOf(id));
    });
    // The write-ahead log still holds the old pages.
    this.database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  erasedDigests(): Set<string> {
    return new Set(this.all<[string]>('SELECT digest FROM erased').flat());
  }

  /** What `synchronous = FULL` would do, but off this thread, so that other requests do not wait for the disk. */
  async flush(): Promise<void> {
    if (this.log !== undefined) await promisify(fsync)(this.log);
  }

  close(): void {
    if (this.log !== undefined) closeSync(this.log);
    this.database.close();
  }

  private setUp(path: string): void {
    const { database } = this;
    database.exec('PRAGMA locking_mode = EXCLUSIVE');
    const [[application], [version], [tables]] = [
      'PRAGMA application_id',
      'PRAGMA user_version',
      'SELECT count(*) FROM sqlite_master',
    ].map((sql) => this.all<[number]>(sql)[0]);
    if (tables > 0 && application !== APPLICATION_ID)
      throw new InputError(`${path}: this database is not newsloom's.`);
    if (tables > 0 && version !== VERSION)
      throw new InputError(
        `${path}: saved in database format ${version}, and this release reads format ${VERSION}. Upgrade newsloom.`,
      );
    database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON');
    database.exec(`BEGIN EXCLUSIVE; ${tables > 0 ? '' : TABLES} COMMIT`);
    if (path !== ':memory:') this.log = openSync(`${realpathSync(path)}-wal`, 'r+');
  }

  private transaction<Result>(work: () => Result): Result {
    this.database.exec('BEGIN');
    try {
      const result = work();
      this.database.exec('COMMIT');
      return result;
    } catch (error) {
      // After some errors, such as a full disk, SQLite has rolled back by itself.
      if (this.database.isTransaction) this.database.exec('ROLLBACK');
      throw error;
    }
  }

  private prepared(sql: string): StatementSync {
    return this.statements.getOrInsertComputed(sql, () => this.database.prepare(sql));
  }

  private all<Row>(sql: string, ...values: number[]): Row[] {
    return this.prepared(sql).all(...values) as Row[];
  }
}
