// Installs and builds whatever is out of date. Plain JavaScript, since it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const NOT_SOURCE = new Set(['node_modules', 'dist', 'generated', 'test']);

function sourceFiles(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !NOT_SOURCE.has(name))
    .flatMap((entry) =>
      entry.isDirectory() ? sourceFiles(join(folder, entry.name)) : join(folder, entry.name),
    );
}

/** Runs the command unless its inputs are as they were when it last succeeded. */
function runIfChanged(stamp, inputs, command) {
  const hash = createHash('sha256');
  for (const file of inputs) hash.update(file).update(readFileSync(file));
  const digest = hash.digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  // Standard output is kept for results.
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(1);
  writeFileSync(stamp, digest);
}

runIfChanged('node_modules/.installed', ['package-lock.json'], 'npm ci --include=dev --ignore-scripts');
runIfChanged(
  'apps/bench/dist/.built',
  ['package-lock.json', 'tsup.config.ts', ...sourceFiles('packages'), ...sourceFiles('apps')],
  'nx run-many -t build',
);
