import { build } from 'esbuild';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { run } from './running';

/** What any ESM bundle needs once it holds a CommonJS library that loads one of Node's modules. */
const REQUIRE =
  "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);";
/** Their dependencies have no such library. */
const WITHOUT_BANNER = [
  'core',
  'kernels',
  'text',
  'metrics',
  'boosted-trees',
  'client',
  'doc2vec',
  'kg-embed',
  'topic-cluster',
];

/** Imports stay where they are, and the rest goes in a function, since CommonJS has no top-level await. */
function inFunction(example: string): string {
  const imports = example.match(/^import [^;]+;$/gm) ?? [];
  return `${imports.join('\n')}\n(async () => {${imports.reduce((rest, line) => rest.replace(line, ''), example)}})();`;
}

/** Type-checks a README's first example as ESM and CommonJS, runs it with `require()`, and runs it from a bundle. */
export async function checkExample(name: string, project: string): Promise<void> {
  const example = /```js\n(.*?)```/s.exec(readFileSync(join('packages', name, 'README.md'), 'utf8'))?.[1];
  if (!example) throw new Error(`The README of ${name} has no example.`);
  const wrapped = inFunction(example);
  const compilerOptions = {
    ...{ strict: true, noEmit: true, skipLibCheck: true, module: 'nodenext', target: 'esnext' },
    types: ['node'],
    typeRoots: [resolve('node_modules/@types')],
  };
  const files = {
    'example.cjs': wrapped.replace(/^import (?:\* as )?([^;]+) from ('.+');$/gm, 'const $1 = require($2);'),
    'typed.mts': example,
    'typed.cts': wrapped,
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['typed.mts', 'typed.cts'] }),
  };
  for (const [file, content] of Object.entries(files)) writeFileSync(join(project, file), content);
  await run(project, `node "${resolve('node_modules/@typescript/native/bin/tsc')}"`);

  const bundle = { absWorkingDir: project, bundle: true, platform: 'node', minify: true } as const;
  const banner = WITHOUT_BANNER.includes(name) ? undefined : { js: REQUIRE };
  await build({ ...bundle, entryPoints: ['typed.mts'], format: 'esm', banner, outfile: 'out/bundle.mjs' });
  const promised = Array.from(example.matchAll(/\/\/ => (.+)/g), ([, text]) => text);
  for (const file of ['example.cjs', 'out/bundle.mjs']) await run(project, `node ${file}`, promised);
}
