import { hash } from 'node:crypto';
import { cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileWith } from '../../../tools/test-support';
import { SqliteStore, storeContract } from '../src';

const checks = storeContract(() => {
  const path = fileWith('events.db');
  return () => new SqliteStore(path);
});
test.each(Object.entries(checks))('SQLite: %s', (_, check) => check());

test("format 1's plain hashes are replaced by keyed ones, whose key only the owner can read", async () => {
  const path = fileWith('old.db');
  cpSync(join(import.meta.dirname, '../../../apps/bench/test/frozen/v1/service/closed.db'), path);
  expect(readFileSync(path, 'latin1')).toContain(hash('sha256', 'bo'));
  const store = new SqliteStore(path);
  expect((await store.read(0, 100)).map(({ change }) => change)).toContainEqual({
    type: 'erasure',
    digest: store.digestOf('bo'),
  });
  await store.close();
  expect(readFileSync(path, 'latin1')).not.toContain(hash('sha256', 'bo'));
  if (process.platform !== 'win32') expect(statSync(`${path}.key`).mode & 0o077).toBe(0);
});
