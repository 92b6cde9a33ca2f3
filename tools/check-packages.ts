// Packs every project, installs each into an empty one, and runs its README's first example as ESM and as CommonJS.
import { execSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** An example that is still running after this has not exited by itself. */
const EXAMPLE_MILLISECONDS = 60_000;

interface Manifest {
  name: string;
  peerDependencies?: Record<string, string>;
  peerDependenciesMeta?: Record<string, unknown>;
}

const root = mkdtempSync(join(tmpdir(), 'newsloom-packages-'));

function pack(): Record<string, string> {
  const output = execSync(`npm pack --workspaces --json --pack-destination "${root}"`, { encoding: 'utf8' });
  const packed = Object.values(JSON.parse(output) as Record<string, { name: string; filename: string }>);
  return Object.fromEntries(packed.map(({ name, filename }) => [name, `file:${join(root, filename)}`]));
}

function install(folder: string, tarballs: Record<string, string>): string {
  const {
    name,
    peerDependencies = {},
    peerDependenciesMeta = {},
  } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest;
  const peers = Object.entries(peerDependencies).filter(([peer]) => !(peer in peerDependenciesMeta));
  const project = join(root, folder);
  mkdirSync(project, { recursive: true });
  // Overrides point the package's own dependencies at the tarballs, and add none.
  writeFileSync(
    join(project, 'package.json'),
    JSON.stringify({
      dependencies: { [name]: tarballs[name], ...Object.fromEntries(peers) },
      overrides: tarballs,
    }),
  );
  execSync('npm install --prefer-offline --ignore-scripts --no-audit --no-fund', {
    cwd: project,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  return project;
}

function asCommonJs(example: string): string {
  const required = example.replace(/^import (?:\* as )?([^;]+) from ('.+');$/gm, 'const $1 = require($2);');
  return `(async () => {\n${required}\n})();`;
}

/** Runs Node, and expects it to print each of the texts. */
function run(project: string, words: string[], expected: string[]): void {
  const { status, stdout, stderr } = spawnSync(process.execPath, words, {
    cwd: project,
    encoding: 'utf8',
    timeout: EXAMPLE_MILLISECONDS,
  });
  const missing = expected.filter((text) => !stdout.includes(text));
  if (status !== 0 || missing.length > 0)
    throw new Error(
      `${words[0]} in ${project} ended with ${status}. Not printed: ${missing}\n${stdout}${stderr}`,
    );
}

try {
  const tarballs = pack();
  for (const folder of readdirSync('packages').map((name) => join('packages', name))) {
    const project = install(folder, tarballs);
    const example = /```js\n(.*?)```/s.exec(readFileSync(join(folder, 'README.md'), 'utf8'))?.[1];
    if (!example) throw new Error(`${folder}/README.md has no example.`);
    const promised = Array.from(example.matchAll(/\/\/ => (.+)/g), ([, text]) => text);
    for (const [file, code] of Object.entries({
      'example.mjs': example,
      'example.cjs': asCommonJs(example),
    })) {
      writeFileSync(join(project, file), code);
      run(project, [file], promised);
    }
    console.log(`${folder}: ok`);
  }
  run(
    install(join('apps', 'bench'), tarballs),
    ['node_modules/@newsloom/bench/dist/main.js', '--models', 'tf-idf'],
    ['Test results'],
  );
  console.log('apps/bench: ok');
} finally {
  rmSync(root, { recursive: true, force: true });
}
