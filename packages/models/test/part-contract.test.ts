import * as tf from '@tensorflow/tfjs-core';
import { useSimdBackend } from '@newsloom/tfjs-backend';
import { describe, expect, test } from 'vitest';
import { fileWith } from '../../../tools/test-support';
import {
  createRecommender,
  graphEmbedderContract,
  NETWORK_SLOTS,
  textEmbedderContract,
  partContract,
  recommenderContract,
  Registry,
} from '../src';

tf.env().set('PROD', true);
(await useSimdBackend()).poisonsFreedMemory = true;
const registry = new Registry();

const VARIATIONS = {
  'topic-propagation': [{ lstm: true }, { attention: false, hops: 0 }],
  'cnn-attention': [{ trainWords: true, window: 2 }],
  'entity-mean': [{ words: true }],
  ripple: [{ hops: 2 }],
  gru: [{ longTerm: 'con' }],
  fm: [{ words: false }],
};
const cases = NETWORK_SLOTS.flatMap((slot) =>
  Object.keys(registry.kinds(slot)).flatMap((name) =>
    [{}, ...(VARIATIONS[name] ?? [])].map((options) => [slot, name, options]),
  ),
);

describe.each(cases)('%s %s %j', (slot, name, options) => {
  const kind = registry.kinds(slot)[name];
  test.each(Object.entries(partContract(slot, kind, options)))('%s', (_, check) => check());

  test('saves and loads', async () => {
    const parts = [];
    const keeping = {
      ...kind,
      build: (...given) => Object.assign((parts[parts.length] = kind.build(...given)), { dispose() {} }),
    };
    await partContract(slot, keeping, options)['training lowers the loss and moves every variable']();
    const [fresh, trained] = parts;
    const path = fileWith('part.bin');
    await trained.save(path);
    await fresh.load(path);
    const weightsOf = ({ variables }) => variables.map((variable) => variable.arraySync());
    expect(weightsOf(fresh)).toEqual(weightsOf(trained));
  });
});

describe.each([
  ['textEmbedder', textEmbedderContract],
  ['graphEmbedder', graphEmbedderContract],
])('%s', (slot, contract) => {
  describe.each(Object.entries(registry.kinds(slot)).filter(([name]) => name !== 'file'))(
    '%s',
    (name, kind) => {
      test.each(Object.entries(contract(kind, name === 'pretrained' ? { maxTokens: 8 } : { dimensions: 8 })))(
        '%s',
        (_, check) => check(),
      );
    },
  );
});

test.each([
  [
    'adds up its fits',
    'a second fit',
    {
      fit() {
        this.bias++;
      },
    },
  ],
  ['forgets on loading', 'if it can be saved', { snapshot() {}, restore() {} }],
  [
    'changes old scores',
    'if it takes new articles',
    {
      update() {
        this.bias++;
      },
    },
  ],
])('the contract catches a scorer that %s', async (_, title, flaw) => {
  const create = () => ({
    bias: 0,
    fit() {
      this.bias = 1;
    },
    score({ candidates }) {
      return new Float32Array(candidates.values.length).fill(this.bias);
    },
    ...flaw,
  });
  const [, check] = Object.entries(recommenderContract(create)).find(([name]) => name.includes(title));
  await expect(check()).rejects.toMatchObject({ name: 'AssertionError' });
});

describe.each(registry.modelNames)('%s', (name) => {
  test.each(Object.entries(recommenderContract(() => createRecommender(name))))('%s', (_, check) => check());
});

test.each([
  [
    'mixes the readers of a batch',
    'does not depend on the rest',
    (means) => tf.sub(means, tf.mean(means, 0)),
  ],
  ['gives NaN for an empty history', 'gives finite values', (means) => tf.div(means, means)],
  ['gives another shape', 'gives finite values', (means) => tf.tile(means, [1, 2])],
  ['keeps tensors', 'leaves no tensor', (means) => tf.add(means, tf.keep(tf.scalar(0)))],
])('the contract catches an encoder that %s', async (_, title, spoil) => {
  const build = (inputs) => {
    const mean = registry.kinds('userEncoder').mean.build(inputs, {});
    return { dimensions: mean.dimensions, encode: (readers) => spoil(mean.encode(readers)) };
  };
  const [, check] = Object.entries(partContract('userEncoder', { build })).find(([name]) =>
    name.includes(title),
  );
  await expect(check()).rejects.toMatchObject({ name: 'AssertionError' });
});
