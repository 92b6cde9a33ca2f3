import { existsSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { defineConfig } from 'tsup';

// Every project builds with this file, from its own folder.
const isCommand = existsSync('src/main.ts');

export default defineConfig({
  entry: [isCommand ? 'src/main.ts' : 'src/index.ts'],
  format: 'esm',
  target: 'node26',
  tsconfig: '../../tsconfig.base.json',
  removeNodeProtocol: false,
  onSuccess: () => copyFile('../../LICENSE', 'dist/LICENSE'),
});
