import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const packages = fileURLToPath(new URL('packages', import.meta.url));

export default defineConfig({
  resolve: { alias: [{ find: /^@newsloom\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` }] },
  test: {
    maxWorkers: '100%',
    include: ['{packages,apps}/*/test/**/*.test.ts'],
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
