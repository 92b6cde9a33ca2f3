import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import tseslint from 'typescript-eslint';
import { noImportCycle } from './tools/no-import-cycle.mjs';

const floors = Array.from({ length: 11 }, (_, floor) => `floor:${floor}`);

export default tseslint.config(
  { ignores: ['**/dist', '**/generated', '.nx', '.peers', 'results'] },
  js.configs.recommended,
  tseslint.configs.strict,
  { languageOptions: { globals: { process: 'readonly' } } },
  {
    files: ['{packages,apps}/*/src/**/*.ts'],
    plugins: { '@nx': nx, newsloom: { rules: { 'no-import-cycle': noImportCycle } } },
    rules: {
      'newsloom/no-import-cycle': 'error',
      // A project imports only from the floors below its own.
      '@nx/enforce-module-boundaries': [
        'error',
        {
          depConstraints: floors.map((sourceTag, floor) => ({
            sourceTag,
            onlyDependOnLibsWithTags: floors.slice(0, floor),
          })),
        },
      ],
    },
  },
  {
    files: ['**/*.ts'],
    ignores: ['**/test/**'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
);
