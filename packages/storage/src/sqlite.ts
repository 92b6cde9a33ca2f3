import { explainFileError, InputError } from '@newsloom/core';
import { closeSync, fsync, openSync, realpathSync } from 'node:fs';
import { DatabaseSync, type SQLTagStore } from 'node:sqlite';
import { promisify } from 'node:util';
import { ErasureKey, sha256 } from './erasure-key';
import { StoreError, type Change, type Entry, type ReaderEvent, type Store } from './store';

/** "NLOM", which tells this database from any other. */
const APPLICATION_ID = 0x4e4c4f4d;
const VERSION = 2;
const SQLITE = { busy: 5, corrupt: 11, notADatabase: 26 };
/** A probe writes this much, so that a little free space does not pass for enough. */
const PROBE_BYTES = 2 ** 20;

const TABLES = `
  CREATE TABLE log (position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE, reader TEXT, change TEXT NOT NULL);
  CREATE INDEX log_by_reader ON log (reader);
  CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL);
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${VERSION};`;

/** Format 1 has a table for each kind of change, and plain hashes of erased readers. */
const FROM_VERSION_1 = `
  INSERT INTO log (change) SELECT json_object('type', 'erasure', 'digest', sign_hash(digest)) FROM erased;
  INSERT INTO log (change) SELECT json_object('type', 'article', 'article', json(article)) FROM articles WHERE article NOT NULL ORDER BY rowid;
  INSERT INTO log (change) SELECT json_object('type', 'removal', 'article', id) FROM articles WHERE removed;
  INSERT INTO log (id, reader, change)
    SELECT id, reader, json_set(event, '$.trainedUntil', trained_until, '$.order', min(4095, row_number() OVER (PARTITION BY reader, event ->> 'time' ORDER BY number) - 1))
    FROM events ORDER BY number;
  DROP TABLE erased;
  DROP TABLE articles;
  DROP TABLE events;`;

/** One SQLite file, for one process at a time. The key of its erasures is in a second, with `.key` added to the path. */
export class SqliteStore implements Store {
  private readonly database: DatabaseSync;
  private readonly sql: SQLTagStore;
  private key!: ErasureKey;
  /** The write-ahead log's descriptor. */
  private wal?: number;

  /** The file is made if it is absent. `:memory:` keeps nothing. */
  constructor(private readonly path: string) {
    try {
      // Clicks are for the owner alone.
      if (path !== ':memory:') closeSync(openSync(path, 'a', 0o600));
    } catch (error) {
      throw explainFileError(path, error);
    }
    this.database = new DatabaseSync(path);
    this.sql = this.database.createTagStore();
    try {
      this.setUp();
    } catch (error) {
      this.database.close();
      const code = (error as { errcode: number }).errcode & 0xff;
      if (code === SQLITE.busy) throw new InputError(`${path}: another service is using this database.`);
      throw code === SQLITE.notADatabase || code === SQLITE.corrupt
        ? new InputError(`${path}: not a database, or a damaged one.`)
        : error;
    }
  }

  async append(changes: Change[]): Promise<Change[]> {
    return this.transaction(() => changes.filter((change) => this.insert(change)));
  }

  async erase(reader: string): Promise<void> {
    this.transaction(() => {
      this.keepKey();
      void this.sql
        .run`UPDATE log SET id = NULL, reader = NULL, change = json_remove(change, '$.id', '$.reader', '$.impression') WHERE reader = ${reader}`;
      this.insert({ type: 'erasure', digest: this.digestOf(reader) });
    });
    // The write-ahead log still holds the old pages.
    this.database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  digestOf(reader: string): string {
    return this.key.sign(sha256(reader));
  }

  async read(after: number, limit: number): Promise<Entry[]> {
    const rows = this.sql
      .all`SELECT position, change FROM log WHERE position > ${after} ORDER BY position LIMIT ${limit}`;
    return rows.map(({ position, change }) => ({
      position: position as number,
      change: JSON.parse(change as string),
    }));
  }

  /** What `synchronous = FULL` would do, but off this thread, so that other requests do not wait for the disk. */
  async flush(): Promise<void> {
    if (this.wal !== undefined)
      await promisify(fsync)(this.wal).catch((cause) => Promise.reject(new StoreError(cause)));
  }

  async probe(): Promise<void> {
    this.transaction(() =>
      this.database.exec(
        `INSERT INTO settings VALUES ('probe', zeroblob(${PROBE_BYTES})); DELETE FROM settings WHERE name = 'probe'`,
      ),
    );
  }

  async close(): Promise<void> {
    if (this.wal !== undefined) closeSync(this.wal);
    this.database.close();
  }

  private setUp(): void {
    const { database, sql, path } = this;
    const isFile = path !== ':memory:';
    const valueOf = (query: string): unknown => Object.values(database.prepare(query).get() ?? {})[0];
    database.exec('PRAGMA locking_mode = EXCLUSIVE');
    const isNew = valueOf('SELECT count(*) FROM sqlite_master') === 0;
    const version = Number(valueOf('PRAGMA user_version'));
    if (!isNew && valueOf('PRAGMA application_id') !== APPLICATION_ID)
      throw new InputError(`${path}: this database is not newsloom's.`);
    if (version > VERSION)
      throw new InputError(
        `${path}: saved in database format ${version}, and this release reads format ${VERSION}. Upgrade newsloom.`,
      );
    database.exec(
      `PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; BEGIN EXCLUSIVE`,
    );
    if (version < VERSION) database.exec(TABLES);
    const expected = sql.get`SELECT value FROM settings WHERE name = 'key'`?.value as string | undefined;
    this.key = new ErasureKey(isFile ? `${path}.key` : undefined, expected);
    if (version === 1) {
      if (valueOf('SELECT count(*) FROM erased')) this.keepKey();
      database.function('sign_hash', (hash) => this.key.sign(String(hash)));
      database.exec(FROM_VERSION_1);
    }
    database.exec('COMMIT; PRAGMA wal_checkpoint(TRUNCATE)');
    if (isFile) this.wal = openSync(`${realpathSync(path)}-wal`, 'r+');
  }

  private keepKey(): void {
    this.key.save();
    void this.sql.run`INSERT OR IGNORE INTO settings VALUES ('key', ${this.key.check})`;
  }

  /** False for an event whose id is taken. */
  private insert(change: Change): boolean {
    const { id = null, reader = null } = change as ReaderEvent;
    return (
      this.sql
        .run`INSERT OR IGNORE INTO log (id, reader, change) VALUES (${id}, ${reader}, ${JSON.stringify(change)})`
        .changes > 0
    );
  }

  private transaction<Result>(work: () => Result): Result {
    try {
      this.database.exec('BEGIN');
      const result = work();
      this.database.exec('COMMIT');
      return result;
    } catch (cause) {
      // After some errors, such as a full disk, SQLite has rolled back by itself.
      if (this.database.isTransaction) this.database.exec('ROLLBACK');
      throw new StoreError(cause as Error);
    }
  }
}
