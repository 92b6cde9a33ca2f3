// Bundles the command for an install from git, which delivers the root package alone. Other people's code stays outside.
import { build } from 'esbuild';
import { readdirSync, readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';

type Dependencies = Record<string, string>;

const manifestIn = (folder: string): Record<string, Dependencies | undefined> =>
  JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
const projects = ['packages', 'apps'].flatMap((group) =>
  readdirSync(group).map((name) => `${group}/${name}`),
);
const needed = Object.fromEntries(
  projects
    .flatMap((folder) => Object.entries(manifestIn(folder).dependencies ?? {}))
    .filter(([name]) => !name.startsWith('@newsloom/'))
    .sort(),
);
if (!isDeepStrictEqual(needed, manifestIn('.').dependencies))
  throw new Error(
    `The root's dependencies must be those of the projects:\n${JSON.stringify(needed, null, 2)}`,
  );

await build({
  entryPoints: { newsloom: 'apps/bench/src/main.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node26',
  tsconfig: 'tsconfig.base.json',
  external: Object.keys(needed),
});
