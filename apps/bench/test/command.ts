import { generateNewsroom, writeMind } from '@newsloom/datasets';
import { spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { folderWith } from '../../../tools/test-support';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
export const QUICK = {
  textEmbedder: { dimensions: 16, epochs: 3 },
  graphEmbedder: { dimensions: 8, epochs: 3 },
  training: { epochs: 1 },
};

/** Runs the built command in an empty folder, with a cache of its own. */
export function newsloomOn(variables, words) {
  const cwd = folderWith();
  const env = { ...process.env, NEWSLOOM_CACHE: join(cwd, 'cache'), npm_lifecycle_event: '', ...variables };
  return {
    cwd,
    ...spawnSync(process.execPath, [join(ROOT, 'apps/bench/dist/main.js'), ...words], {
      cwd,
      env,
      encoding: 'utf8',
    }),
  };
}

/** Starts the built command, and stops it when the test ends. */
export function start(words, cwd = folderWith()) {
  const env = { ...process.env, NEWSLOOM_CACHE: join(cwd, 'cache'), npm_lifecycle_event: '' };
  const child = spawn(process.execPath, [join(ROOT, 'apps/bench/dist/main.js'), ...words], { cwd, env });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (output[name] += text));
  onTestFinished(() => void child.kill('SIGKILL'));
  const ended = new Promise((resolve) => child.on('close', (status) => resolve({ status, ...output })));
  const says = (pattern) =>
    new Promise((resolve, reject) => {
      const look = () => pattern.test(output.stderr) && resolve(pattern.exec(output.stderr));
      child.stderr.on('data', look);
      ended.then(() => reject(new Error(`It never said ${pattern}: ${output.stderr}`)));
      look();
    });
  return { child, output, ended, says };
}

/** results.json without what depends on the clock. */
export const timeless = (json) =>
  JSON.parse(json, (key, value) => (/^(seconds|peakMegabytes)$/.test(key) ? undefined : value));

export const newsloom = (...words) => newsloomOn({}, words);

export async function smallData(name = 'data', change = Object) {
  const folder = join(folderWith(), name);
  const dataset = generateNewsroom({ articles: 400, readers: 50, impressions: 200, candidates: 6, towns: 2 });
  change(dataset);
  await writeMind(folder, dataset);
  return folder;
}
