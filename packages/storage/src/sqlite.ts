import { explainFileError, InputError } from '@newsloom/core';
import { Kysely, sql, SqliteDialect, type SqliteDatabase } from 'kysely';
import { closeSync, existsSync, fsync, openSync, realpathSync } from 'node:fs';
import { DatabaseSync, type SQLInputValue } from 'node:sqlite';
import { promisify } from 'node:util';
import { ErasureKey } from './erasure-key';
import { checkVersion, SqlStore, VERSION, type Tables } from './sql-store';
import { StoreError } from './store';

/** "NLOM", which tells this database from any other. */
const APPLICATION_ID = 0x4e4c4f4d;
const SQLITE = { busy: 5, corrupt: 11, notADatabase: 26 };
/** How long a write waits for another process's. */
const BUSY_MILLISECONDS = 2000;

const TABLES = `
  CREATE TABLE log (position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE, reader TEXT, time INTEGER, change TEXT NOT NULL);
  CREATE INDEX log_by_reader ON log (reader);
  CREATE INDEX log_by_time ON log (time);
  CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL);
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${VERSION};`;

/** Format 1 has a table for each kind of change, and plain hashes of erased readers. */
const FROM_VERSION_1 = `
  INSERT INTO log (change) SELECT json_object('type', 'erasure', 'digest', sign_hash(digest)) FROM erased;
  INSERT INTO log (change) SELECT json_object('type', 'article', 'article', json(article)) FROM articles WHERE article NOT NULL ORDER BY rowid;
  INSERT INTO log (change) SELECT json_object('type', 'removal', 'article', id) FROM articles WHERE removed;
  INSERT INTO log (id, reader, time, change)
    SELECT id, reader, event ->> 'time', json_set(event, '$.trainedUntil', trained_until, '$.order', min(4095, row_number() OVER (PARTITION BY reader, event ->> 'time' ORDER BY number) - 1))
    FROM events ORDER BY number;
  DROP TABLE erased;
  DROP TABLE articles;
  DROP TABLE events;`;

/** node:sqlite in the shape that Kysely expects. */
function adapted(database: DatabaseSync): SqliteDatabase {
  return {
    close: () => undefined,
    prepare(text) {
      const statement = database.prepare(text);
      return {
        reader: statement.columns().length > 0,
        all: (values) => statement.all(...(values as SQLInputValue[])),
        run: (values) => statement.run(...(values as SQLInputValue[])),
        iterate: (values) => statement.iterate(...(values as SQLInputValue[])),
      };
    },
  };
}

/** One SQLite file, which the processes of one machine can share. */
export class SqliteStore extends SqlStore {
  protected readonly db: Kysely<Tables>;
  readonly key: ErasureKey;
  private readonly database: DatabaseSync;
  /** The write-ahead log's descriptor. */
  private wal?: number;

  /** The file is made if it is absent. `:memory:` keeps nothing. The key of its erasures is in a file beside it; `freshKey` is for a new one. */
  constructor(
    private readonly path: string,
    freshKey: ErasureKey = new ErasureKey(),
  ) {
    super();
    try {
      // Clicks are for the owner alone. Closing a file that this process has open would drop its locks.
      if (path !== ':memory:' && !existsSync(path)) closeSync(openSync(path, 'a', 0o600));
      this.database = new DatabaseSync(path, { timeout: BUSY_MILLISECONDS });
    } catch (error) {
      throw isSqliteError(error)
        ? new InputError(`${path}: the database cannot be opened.`)
        : explainFileError(path, error);
    }
    this.db = new Kysely({ dialect: new SqliteDialect({ database: adapted(this.database) }) });
    try {
      this.key = this.setUp(freshKey);
    } catch (error) {
      this.database.close();
      const code = (error as { errcode: number }).errcode & 0xff;
      if (code === SQLITE.busy) throw new InputError(`${path}: another program has locked this database.`);
      throw code === SQLITE.notADatabase || code === SQLITE.corrupt
        ? new InputError(`${path}: not a database, or a damaged one.`)
        : error;
    }
  }

  override async erase(reader: string): Promise<void> {
    await super.erase(reader);
    // The write-ahead log still holds the old pages.
    await sql`PRAGMA wal_checkpoint(TRUNCATE)`.execute(this.db);
  }

  /** What `synchronous = FULL` would do, but off this thread, so that other requests do not wait for the disk. */
  async flush(): Promise<void> {
    if (this.wal !== undefined)
      await promisify(fsync)(this.wal).catch((cause) => Promise.reject(new StoreError(cause)));
  }

  override async close(): Promise<void> {
    await super.close();
    if (this.wal !== undefined) closeSync(this.wal);
    this.database.close();
  }

  protected writing<Result>(work: (db: Kysely<Tables>) => Promise<Result>): Promise<Result> {
    return this.within('BEGIN IMMEDIATE', work);
  }

  protected atOneMoment<Result>(work: (db: Kysely<Tables>) => Promise<Result>): Promise<Result> {
    return this.within('BEGIN', work);
  }

  /** AUTOINCREMENT sees to it. */
  protected async continueAfter(): Promise<void> {}

  private within<Result>(begin: string, work: (db: Kysely<Tables>) => Promise<Result>): Promise<Result> {
    return this.db.connection().execute(async (db) => {
      try {
        this.database.exec(begin);
        const result = await work(db);
        this.database.exec('COMMIT');
        return result;
      } finally {
        // After some errors, such as a full disk, SQLite has rolled back by itself.
        if (this.database.isTransaction) this.database.exec('ROLLBACK');
      }
    });
  }

  private setUp(freshKey: ErasureKey): ErasureKey {
    const { database, path } = this;
    const valueOf = (query: string): unknown => Object.values(database.prepare(query).get() ?? {})[0];
    if (
      valueOf('SELECT count(*) FROM sqlite_master') !== 0 &&
      valueOf('PRAGMA application_id') !== APPLICATION_ID
    )
      throw new InputError(`${path}: this database is not newsloom's.`);
    checkVersion(path, Number(valueOf('PRAGMA user_version')));
    database.exec(
      `PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; BEGIN IMMEDIATE`,
    );
    const version = Number(valueOf('PRAGMA user_version'));
    if (version < VERSION) database.exec(TABLES);
    const expected = valueOf(`SELECT value FROM settings WHERE name = 'key'`) as string | undefined;
    const key = path === ':memory:' ? freshKey : ErasureKey.inFile(`${path}.key`, expected, freshKey);
    if (version === 1) {
      if (valueOf('SELECT count(*) FROM erased'))
        database.prepare(`INSERT INTO settings VALUES ('key', ?)`).run(key.check);
      database.function('sign_hash', (hash) => key.sign(String(hash)));
      database.exec(FROM_VERSION_1);
    }
    database.exec('COMMIT');
    if (version < VERSION) database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    if (path !== ':memory:') this.wal = openSync(`${realpathSync(path)}-wal`, 'r+');
    return key;
  }
}

const isSqliteError = (error: unknown): boolean =>
  (error as NodeJS.ErrnoException).code === 'ERR_SQLITE_ERROR';
