// A PostgreSQL of its own for a test or a benchmark, on loopback. NEWSLOOM_TEST_POSTGRES names the folder of its programs.
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, globSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const programs = process.env.NEWSLOOM_TEST_POSTGRES ?? globSync('/usr/lib/postgresql/*/bin').at(-1);
export const lacksPostgres = programs === undefined;

export interface Postgres {
  /** Makes an empty database, and gives its address. */
  create(): Promise<string>;
  start(): Promise<unknown>;
  /** As in a crash. */
  stop(): Promise<unknown>;
  remove(): Promise<void>;
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

export async function startPostgres(): Promise<Postgres> {
  const [folder, port] = [mkdtempSync(join(tmpdir(), 'newsloom-postgres-')), await freePort()];
  // It refuses to run as root.
  const [uid, gid] =
    process.getuid?.() === 0
      ? ['-u', '-g'].map((kind) => Number(execFileSync('id', [kind, 'postgres'])))
      : [];
  if (uid !== undefined) chownSync(folder, uid, gid);
  const run = (name: string, ...words: string[]): Promise<unknown> =>
    promisify(execFile)(join(String(programs), name), words, { uid, gid, cwd: folder });
  const control = (...words: string[]): Promise<unknown> =>
    run('pg_ctl', '-D', folder, '-l', 'log', '-w', ...words);
  const start = (): Promise<unknown> => control('start', '-o', `-h 127.0.0.1 -p ${port} -k ${folder}`);
  const stop = (): Promise<unknown> => control('stop', '-m', 'immediate');
  await run('initdb', '-D', folder, '-U', 'test', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync');
  await start();
  let count = 0;
  return {
    start,
    stop,
    async create() {
      const name = `test${count++}`;
      await run('createdb', '-h', '127.0.0.1', '-p', String(port), '-U', 'test', name);
      return `postgres://test:secret@127.0.0.1:${port}/${name}`;
    },
    async remove() {
      await stop().catch(() => undefined);
      rmSync(folder, { recursive: true });
    },
  };
}
