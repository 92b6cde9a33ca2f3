export { storeContract } from './contract';
export { SqliteStore } from './sqlite';
export { entriesOf, StoreError, type Change, type Entry, type ReaderEvent, type Store } from './store';
