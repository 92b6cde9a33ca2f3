import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { folderWith } from '../../../tools/test-support';

const MAIN = fileURLToPath(new URL('../dist/main.js', import.meta.url));

/** Runs the built command in an empty folder, with a cache of its own. */
export function newsloom(...words) {
  const cwd = folderWith();
  const env = { ...process.env, NEWSLOOM_CACHE: join(cwd, 'cache'), npm_lifecycle_event: '' };
  return { cwd, ...spawnSync(process.execPath, [MAIN, ...words], { cwd, env, encoding: 'utf8' }) };
}
