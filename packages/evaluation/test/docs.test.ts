// These run the built package in a process of its own.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../../tools/test-support';
import { compareModels, generateNewsroom } from '../src';
import { compareSchema } from '../src/options';

const ROOT = join(import.meta.dirname, '../../..');
const README = readFileSync(join(ROOT, 'packages/evaluation/README.md'), 'utf8');
const codeOf = (page) => Array.from(page.matchAll(/```js\n(.*?)```/gs), ([, code]) => code).join('\n');

function run(code) {
  const cwd = folderWith({ 'compare.mjs': code });
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'), 'junction');
  const env = { ...process.env, FORCE_COLOR: '0', NO_COLOR: undefined, NEWSLOOM_CACHE: join(cwd, 'cache') };
  const { status, stdout, stderr } = spawnSync(process.execPath, ['compare.mjs'], {
    cwd,
    env,
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);
  return { stdout, stderr, files: readdirSync(cwd) };
}

test("the tutorial's model beats the random one", () => {
  const { stdout } = run(codeOf(readFileSync(join(ROOT, 'docs/tutorial-compare.md'), 'utf8')));
  expect(stdout).toMatch(/\{ decay: [\d.]+ \}.*mine leads random by 0\.\d+: significant/s);
});

test("the README's example prints only its table, writes nothing, and loads no queue library", () => {
  const { stdout, stderr, files } = run(`${codeOf(README)}
    const { cache } = (await import('node:module')).createRequire(import.meta.url);
    const loaded = (name) => Object.keys(cache).some((path) => path.includes(name));
    const before = ['bullmq', 'ioredis'].some(loaded);
    await import('bullmq');
    console.log(before, loaded('ioredis'));`);
  expect(stdout).toMatch(/^┌.*│ 0 +│ 'tf-idf' +│ 1 .*┘\nfalse true\n$/s);
  expect([stderr, files]).toEqual(['', ['compare.mjs', 'node_modules']]);
});

test('every option and result field has a row in the README', async () => {
  const dataset = generateNewsroom({ articles: 60, readers: 6, impressions: 40, candidates: 4, towns: 1 });
  const results = await compareModels(dataset, { models: ['random'] });
  const firstCells = README.match(/^\|[^|]*/gm).join();
  const names = Object.keys({ ...compareSchema.shape, ...results, ...results.leaderboard[0] });
  expect(names.filter((name) => !firstCells.includes(`\`${name}\``))).toEqual([]);
});
