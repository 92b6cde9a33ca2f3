import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // Many tests wait for other processes.
    maxWorkers: availableParallelism() + 1,
    include: ['{packages,apps}/*/test/**/*.test.ts'],
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // A package's tests use the other packages as built, which runs far faster than transformed source.
    server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
    // The command starts hundreds of times.
    env: { NODE_COMPILE_CACHE: fileURLToPath(new URL('node_modules/.cache/compiled', import.meta.url)) },
  },
});
