// tfjs-core's Node entry registers no gradients or chained ops, and Node cannot import the files that do.
// This bundles those files so that they register on the caller's own copy of tfjs-core.
import { build } from 'esbuild';
import { writeFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';

const CORE = '@tensorflow/tfjs-core';

/** Stand-ins for the modules that hold tfjs-core's state. */
const STATEFUL: Record<string, string> = {
  engine: `import { engine } from '${CORE}'; export const ENGINE = engine();`,
  environment: `export { env } from '${CORE}';`,
  tensor: `import { Tensor } from '${CORE}';
    export { Tensor, TensorBuffer, Variable } from '${CORE}';
    export const getGlobalTensorClass = () => Tensor;`,
  kernel_registry: `import * as core from '${CORE}';
    export const registerGradient = (config) => core.getGradient(config.kernelName) ?? core.registerGradient(config);`,
  globals: `export * from '${CORE}';`,
  base: `export * from '${CORE}';`,
  util: `import { util } from '${CORE}';
    export * from '${CORE}/dist/util_base';
    export const { flatten, toTypedArray, isTypedArray, encodeString, decodeString, now, createScalarValue } = util;`,
};

await build({
  stdin: {
    contents: `import '${CORE}/dist/register_all_gradients';
      import '${CORE}/dist/public/chained_ops/register_all_chained_ops';`,
    resolveDir: '.',
  },
  bundle: true,
  format: 'esm',
  platform: 'node',
  legalComments: 'none',
  minifyWhitespace: true,
  banner: {
    js: '/*! Gradients and chained ops from TensorFlow.js. Copyright Google LLC, Apache License 2.0. */',
  },
  outfile: 'src/generated/stock-registrations.js',
  plugins: [
    {
      name: 'share-state',
      setup(bundler): void {
        bundler.onResolve({ filter: /^@tensorflow\/tfjs-core$/ }, ({ path }) => ({ path, external: true }));
        bundler.onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
          const target = resolve(resolveDir, path);
          const isStateful = basename(dirname(target)) === 'dist' && basename(target) in STATEFUL;
          return isStateful ? { path: basename(target), namespace: 'state' } : undefined;
        });
        bundler.onLoad({ filter: /.*/, namespace: 'state' }, ({ path }) => ({
          contents: STATEFUL[path],
          resolveDir: '.',
        }));
      },
    },
  ],
});
writeFileSync('src/generated/stock-registrations.d.ts', 'export {};\n');
