import { Redis } from 'ioredis';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../../../tools/test-support';
import { newsloom, QUICK, smallData, start, timeless } from './command';
import { withOwnModels } from './own-models';

/** A Redis or Valkey for the tests alone: they delete newsloom's keys in it. */
const queue = process.env.NEWSLOOM_TEST_REDIS;

const startedIn = (folder) =>
  readFileSync(join(folder, 'started.txt'), 'utf8').split('\n').filter(Boolean).sort();

describe.skipIf(!queue)('with a queue', () => {
  beforeEach(async () => {
    const redis = new Redis(queue);
    for (const key of await redis.keys('bull:newsloom-*')) await redis.del(key);
    redis.disconnect();
  });

  test('two workers give the results of a local run, also when one is killed in mid-job', async () => {
    const words = { features: { words: { path: 'words.txt' } } };
    const files = { gate: '', 'words.txt': 'the 1 0\nin 0 1\nfor 1 1\n' };
    const [here, there] = [0, 1].map(() => withOwnModels({ ...QUICK, ...words }, files));
    // The workers have their own copies of the data and the files.
    const [data, copy] = [await smallData(), await smallData('elsewhere')];
    const bench = [
      'bench',
      '--data',
      data,
      '--config',
      here.config,
      '--models',
      'slow,nrteh,naml',
      '--seeds',
      '2',
      '--threads',
      '3',
      '--json',
    ];
    const worker = ['worker', '--queue', queue, '--data', copy, '--config', there.config, '--lock', '2'];

    const [queued, doomed] = [start([...bench, '--queue', queue]), start(worker)];
    await expect.poll(() => existsSync(join(there.folder, 'started.txt')), { timeout: 60_000 }).toBe(true);
    const survivor = start(worker);
    await survivor.says(/Running nrteh\+own, seed 1, on 3 threads/);
    doomed.child.kill('SIGKILL');
    for (const { folder } of [here, there]) rmSync(join(folder, 'gate'));

    const { status, stdout } = await queued.ended;
    expect([status, startedIn(there.folder)]).toEqual([0, ['1', '1', '2']]);
    expect(timeless(stdout)).toEqual(timeless(newsloom(...bench).stdout));
    survivor.child.kill('SIGTERM');
    expect((await survivor.ended).status).toBe(0);
  });

  test('a job that blocks for longer than the lock is run once, and a failure loses nothing', async () => {
    const { folder, config } = withOwnModels({ models: { long: { preset: 'slow', seconds: 8 } } });
    const shared = ['--queue', queue, '--data', await smallData(), '--config', config];
    await Promise.all([0, 1].map(() => start(['worker', ...shared, '--lock', '2']).says(/Waiting/)));
    const { status, stdout } = await start(['bench', ...shared, '--models', 'long,broken', '--json']).ended;
    expect(JSON.parse(stdout)).toMatchObject({
      runs: [{ model: 'long' }, { model: 'most-clicked' }],
      failures: [{ message: 'no luck' }],
    });
    expect([status, startedIn(folder)]).toEqual([1, ['1']]);
  });

  test('a Redis that restarts loses no run, and keeps no result afterwards', async () => {
    const socket = createServer();
    await once(socket.listen(0, '127.0.0.1'), 'listening');
    const { port } = socket.address();
    await once(socket.close(), 'close');
    const startRedis = async () => {
      const child = spawn('redis-server', ['--bind', '127.0.0.1', '--port', port, '--save', ''], {
        cwd: folderWith(),
      });
      onTestFinished(() => void child.kill('SIGKILL'));
      await new Promise((resolve) =>
        child.stdout.on('data', (text) => /Ready to accept/.test(text) && resolve()),
      );
      return child;
    };
    const [first, url] = [await startRedis(), `redis://127.0.0.1:${port}`];
    const { folder, config } = withOwnModels({}, { gate: '' });
    const shared = ['--queue', url, '--data', await smallData(), '--config', config];
    const [worker, bench] = [
      start(['worker', ...shared]),
      start(['bench', ...shared, '--models', 'slow,random', '--json']),
    ];
    await worker.says(/Running slow/);
    first.kill('SIGKILL');
    await once(first, 'close');
    await startRedis();
    rmSync(join(folder, 'gate'));
    const { status, stdout, stderr } = await bench.ended;
    expect([status, JSON.parse(stdout).runs.length, stderr]).toEqual([
      0,
      3,
      expect.stringContaining('queued again'),
    ]);

    const redis = new Redis(url);
    const events = await redis.xrange('bull:newsloom-1:events', '-', '+');
    expect([await redis.keys('*run-*'), events.flat(2).filter((field) => field.length > 200)]).toEqual([
      [],
      [],
    ]);
    redis.disconnect();
  });

  test('a worker with other data runs nothing, and both sides say why', async () => {
    const other = await smallData('data', ({ parts: [log] }) => log.labels.reverse());
    const worker = start(['worker', '--queue', queue, '--data', other]);
    const { status, stderr } = await start([
      'bench',
      '--queue',
      queue,
      '--data',
      await smallData(),
      '--models',
      'random',
    ]).ended;
    expect([status, stderr]).toEqual([
      2,
      expect.stringContaining('No worker takes the runs: it has other data'),
    ]);
    expect(worker.output.stderr).toMatch(/since it has other data/);
    expect(worker.output.stderr).not.toMatch(/Running/);
  });
});

test('an address where nothing answers is named at once, without its password', async () => {
  const server = createServer((socket) => socket.destroy());
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { status, stderr } = await start([
    'worker',
    '--queue',
    `redis://:secret@127.0.0.1:${server.address().port}`,
  ]).ended;
  server.close();
  expect([status, stderr]).toEqual([2, expect.stringContaining('No Redis answers at 127.0.0.1')]);
  expect(stderr).not.toContain('secret');
});
