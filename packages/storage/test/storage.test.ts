import { hash } from 'node:crypto';
import { cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lacksPostgres, startPostgres } from '../../../tools/postgres';
import { fileWith } from '../../../tools/test-support';
import { copyStore, nameOf, openStore, SqliteStore, storeContract } from '../src';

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

describe.skipIf(lacksPostgres)('PostgreSQL', () => {
  let postgres;
  beforeAll(async () => void (postgres = await startPostgres()));
  afterAll(() => postgres.remove());

  const own = storeContract(async () => {
    const address = await postgres.create();
    return () => openStore(address);
  });
  test.each(Object.entries(own))('%s', (_, check) => check());

  test('a database of format 1 moves there and back whole, and never over another', async () => {
    const [old, address, back] = [fileWith('old.db'), await postgres.create(), fileWith('back.db')];
    cpSync(join(import.meta.dirname, '../../../apps/bench/test/frozen/v1/service/closed.db'), old);
    const seen = [];
    for (const [from, to] of [[old, address], [address, back], [back]]) {
      const store = await openStore(from);
      seen.push([await store.read(0, 1000), store.digestOf('bo')]);
      if (to) {
        expect(await copyStore(store, to)).toBe(seen[0][0].length);
        await expect(copyStore(store, to)).rejects.toThrow(/Name a new/);
      }
      await store.append([{ type: 'removal', article: 'later' }]);
      expect(await store.read(seen[0][0].at(-1).position, 9)).toHaveLength(1);
      await store.close();
    }
    expect(seen).toEqual([seen[0], seen[0], seen[0]]);
  });

  test('a message never shows the password', async () => {
    const address = `${await postgres.create()}missing`;
    await expect(openStore(address)).rejects.toThrow(`${nameOf(address)}: database`);
    expect(nameOf(address)).not.toContain('secret');
  });
});
