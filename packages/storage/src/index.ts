export { storeContract } from './contract';
export { copyStore, openStore } from './open';
export { isPostgres, nameOf, PostgresStore } from './postgres';
export type { SqlStore } from './sql-store';
export { SqliteStore } from './sqlite';
export {
  bucketOf,
  entriesOf,
  StoreError,
  type Change,
  type Entry,
  type ReaderEvent,
  type Store,
} from './store';
