// Names source code, so that nothing stored is taken for what other code would compute.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Run in a package's folder. Writes the constant `name`: a hash of that package's source and its dependencies'. */
export function writeSourceId(name: string): void {
  const folders = new Set(['.']);
  const hash = createHash('sha256');
  for (const folder of folders) {
    const { dependencies = {} } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    for (const dependency of Object.keys(dependencies).filter((key) => key.startsWith('@newsloom/')))
      folders.add(dependency.replace('@newsloom', '..'));
    const files = readdirSync(join(folder, 'src'), { recursive: true, encoding: 'utf8' })
      .map((file) => file.replaceAll('\\', '/'))
      .filter((file) => file.endsWith('.ts') && !file.startsWith('generated'));
    for (const file of files.sort()) hash.update(readFileSync(join(folder, 'src', file)));
  }
  mkdirSync('src/generated', { recursive: true });
  writeFileSync(
    'src/generated/source-id.ts',
    `export const ${name}: string = '${hash.digest('hex').slice(0, 16)}';\n`,
  );
}
