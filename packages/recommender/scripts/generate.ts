// Names the source code that computes features, so that a cache never answers with what other code computed.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FOLDERS = [
  'src/features',
  ...['core', 'kernels', 'text', 'doc2vec', 'topic-cluster', 'kg-embed'].map((name) => `../${name}/src`),
];

const hash = createHash('sha256');
for (const folder of FOLDERS) {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
    (name) => name.endsWith('.ts') && !name.startsWith('generated'),
  );
  for (const file of files.sort()) hash.update(readFileSync(join(folder, file)));
}
mkdirSync('src/generated', { recursive: true });
writeFileSync(
  'src/generated/source-id.ts',
  `export const SOURCE_ID: string = '${hash.digest('hex').slice(0, 16)}';\n`,
);
