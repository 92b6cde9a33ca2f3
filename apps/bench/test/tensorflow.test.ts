import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileWith } from '../../../tools/test-support';
import { newsloom, newsloomOn, QUICK, ROOT, smallData } from './command';

// `npm run install:tensorflow` puts these there.
const NODE_PATH = join(ROOT, '.peers/tfjs-node/node_modules');
const isBuilt = existsSync(join(NODE_PATH, '@tensorflow/tfjs-node/lib/napi-v8/tfjs_binding.node'));

test.skipIf(!isBuilt)('tfjs-node gives every model the same losses', async () => {
  const config = fileWith(
    'quick.json',
    JSON.stringify({
      ...QUICK,
      training: { epochs: 2, batchSize: 32 },
      models: {
        con: { preset: 'lstur', newsEncoder: { trainWords: true }, userEncoder: { longTerm: 'con' } },
      },
    }),
  );
  const models = 'nrteh,nrteh-paper,lstur,con,libfm,dssm,wide-deep,deepfm,dkn,ripplenet,nrms,naml';
  const words = [
    '--data',
    await smallData(),
    '--config',
    config,
    '--models',
    models,
    '--json',
    '--no-replay',
    '--backend',
  ];
  const [ours, theirs] = ['simd', 'tensorflow'].map((backend) => {
    const { stdout, stderr, status } = newsloomOn({ NODE_PATH }, [...words, backend]);
    expect(status, stderr).toBe(0);
    return Object.fromEntries(JSON.parse(stdout).runs.map(({ model, losses }) => [model, losses]));
  });
  expect(Object.values(ours).flat()).toHaveLength(24);
  for (const [model, losses] of Object.entries(ours))
    expect(theirs[model], model).toEqual(losses.map((loss) => expect.closeTo(loss, 3)));
});

const isBeside = createRequire(import.meta.url)
  .resolve.paths('any')
  .some((folder) => existsSync(join(folder, '@tensorflow/tfjs-node')));

test.skipIf(isBeside)('without tfjs-node, the message says how to get it', () => {
  const { status, stderr } = newsloom('--backend', 'tensorflow');
  expect([status, stderr]).toEqual([2, expect.stringContaining('npm install @tensorflow/tfjs-node')]);
});
