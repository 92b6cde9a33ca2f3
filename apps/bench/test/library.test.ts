import { compareModels, enableFastMath, readDataset } from '@newsloom/evaluation';
import { expect, test } from 'vitest';
import { fileWith, folderWith } from '../../../tools/test-support';
import { newsloom, QUICK, smallData, start, timeless } from './command';

enableFastMath();

const figuresOf = ({ lead, comparisons, slices, searches, runs }) =>
  timeless(JSON.stringify({ lead, comparisons, slices, searches, runs }));

test('a program gets the figures of the command, and the command resumes its folder', async () => {
  const [data, out] = [await smallData(), folderWith()];
  const tuned = { preset: 'nrteh', ...QUICK, search: { grid: { 'userEncoder.hops': [1, 2] } } };
  const config = fileWith('config.json', JSON.stringify({ models: { tuned } }));
  const words = ['--data', data, '--config', config, '--models', 'tuned,tf-idf,trending', '--seeds', '2'];
  const bench = (...more) => newsloom('bench', ...words, '--threads', '1', '--json', ...more);
  const printed = JSON.parse(bench().stdout);

  const dataset = await readDataset(data);
  const options = { models: [{ name: 'tuned', ...tuned }, 'tf-idf', 'trending'], seeds: 2, threads: 1 };
  const results = await compareModels(dataset, options);
  expect(figuresOf(results)).toEqual(figuresOf(printed));
  expect(results.leaderboard).toMatchObject(printed.leaderboard);

  await compareModels(dataset, { ...options, out });
  const resumed = bench('--out', out);
  expect(resumed.stderr).toContain('10 of 10 runs are finished');
  expect(figuresOf(JSON.parse(resumed.stdout))).toEqual(figuresOf(printed));
});

// The other queue tests clear database 0, and the docs' examples use 1.
const queue = process.env.NEWSLOOM_TEST_REDIS && `${process.env.NEWSLOOM_TEST_REDIS}/2`;

test.skipIf(!queue)("a program's runs go to the command's workers, and its wait can be aborted", async () => {
  const data = await smallData();
  const [dataset, options] = [await readDataset(data), { models: ['tf-idf', 'random'], threads: 1 }];
  const controller = new AbortController();
  await expect(
    compareModels(dataset, {
      ...options,
      queue,
      signal: controller.signal,
      onMessage: () => controller.abort(),
    }),
  ).rejects.toMatchObject({ name: 'AbortError' });

  start(['worker', '--queue', queue, '--data', data]);
  expect(figuresOf(await compareModels(dataset, { ...options, queue }))).toEqual(
    figuresOf(await compareModels(dataset, options)),
  );
  const mine = { name: 'mine', create: () => ({ fit() {}, score() {} }) };
  await expect(compareModels(dataset, { models: [mine], codeVersion: '1', queue })).rejects.toThrow(
    'workers cannot load',
  );
});
