import { join } from 'node:path';
import { folderWith } from '../../../tools/test-support';

const MODULE = `
import { appendFileSync, existsSync } from 'node:fs';
const byRow = (sign) => ({ candidates }) => Float32Array.from(candidates.values, (row) => sign * Math.sin(row));
export const models = {
  // It blocks its thread while the file "gate" exists, and for "seconds".
  slow: { defaults: { seconds: 0 }, build: (_, { seconds, seed }) => ({
    fit() {
      appendFileSync(new URL('started.txt', import.meta.url), seed + '\\n');
      const end = Date.now() + 1000 * seconds;
      while (Date.now() < end || existsSync(new URL('gate', import.meta.url)))
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
    },
    score: byRow(seed),
  }) },
  signed: { defaults: { sign: 1 }, build: (_, { sign }) => ({ fit() {}, score: byRow(sign) }) },
  broken: { build: () => ({ fit() { throw new Error('no luck'); }, score() {} }) },
  counting: { build() {
    const clicks = [];
    return {
      fit() {},
      observe: ({ clicked }) => clicked.forEach((row) => (clicks[row] = (clicks[row] ?? 0) + 1)),
      score: ({ candidates }) => Float32Array.from(candidates.values, (row) => clicks[row] ?? 0),
    };
  } },
};`;

/** A config file beside a module of small models. */
export function withOwnModels(config = {}, files = {}) {
  const folder = folderWith({
    'own.mjs': MODULE,
    'own.json': JSON.stringify({ modules: ['./own.mjs'], ...config }),
    ...files,
  });
  return { folder, config: join(folder, 'own.json') };
}
