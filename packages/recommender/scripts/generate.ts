// Names source code, so that nothing stored is taken for what other code would compute.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dependencies } from '../package.json';

const sourcesOf = (names: string[]): string[] =>
  names.map((name) => `../${name.replace('@newsloom/', '')}/src`);
const FOLDERS = {
  FEATURE_CODE_ID: [
    'src/features',
    ...sourcesOf(['core', 'kernels', 'text', 'doc2vec', 'topic-cluster', 'kg-embed']),
  ],
  CODE_ID: ['src', ...sourcesOf(Object.keys(dependencies).filter((name) => name.startsWith('@newsloom/')))],
};

function hashOf(folders: string[]): string {
  const hash = createHash('sha256');
  for (const folder of folders) {
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .map((name) => name.replaceAll('\\', '/'))
      .filter((name) => name.endsWith('.ts') && !name.startsWith('generated'));
    for (const file of files.sort()) hash.update(readFileSync(join(folder, file)));
  }
  return hash.digest('hex').slice(0, 16);
}

mkdirSync('src/generated', { recursive: true });
writeFileSync(
  'src/generated/source-id.ts',
  Object.entries(FOLDERS)
    .map(([name, folders]) => `export const ${name}: string = '${hashOf(folders)}';\n`)
    .join(''),
);
