import { Random, toLists, withoutLabels } from '@newsloom/core';
import { useSimdBackend } from '@newsloom/tfjs-backend';
import * as tf from '@tensorflow/tfjs-core';
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fileWith, folderWith } from '../../../tools/test-support';
import { createRecommender, isPreset, NETWORK_SLOTS, Registry, settingsOf } from '../src';
import { sampleData } from '../src/contract/sample';

tf.env().set('PROD', true);
(await useSimdBackend()).poisonsFreedMemory = true;
const registry = new Registry();
const [NEWS, USERS, PREDICTORS] = NETWORK_SLOTS.map((slot) => Object.keys(registry.kinds(slot)));
const TINY = { textEmbedder: { dimensions: 6, epochs: 2 }, graphEmbedder: { dimensions: 3, epochs: 2 } };

async function run(name, options, data = sampleData()) {
  const model = createRecommender(name, { ...TINY, training: { epochs: 1 }, ...options });
  const report = await model.fit(data, { threads: 1 });
  const scores = await model.score(withoutLabels(data.validation));
  model.dispose();
  return { ...report, scores };
}

describe.each(NEWS)('%s', (newsEncoder) => {
  test.each(USERS)('with %s trains under every predictor', async (userEncoder) => {
    for (const predictor of PREDICTORS) {
      const tensors = tf.memory().numTensors;
      const { scores, lossCurve } = await run('nrteh', {
        newsEncoder,
        userEncoder,
        predictor,
        training: { epochs: 1, batchSize: 8 },
      });
      expect([...scores, ...lossCurve].every(Number.isFinite), predictor).toBe(true);
      expect([new Set(scores).size > 1, tf.memory().numTensors], predictor).toEqual([true, tensors]);
    }
  });
});

describe('data that lacks an input', () => {
  function without(what) {
    const data = sampleData();
    const { articles } = data.catalogue;
    const none = toLists(articles.ids.map(() => []));
    data.catalogue.graph = undefined;
    if (what === 'all but titles')
      Object.assign(articles, { entities: none, categories: none, abstracts: undefined });
    return data;
  }

  test.each(registry.modelNames.filter((name) => isPreset(name) && name !== 'ripplenet'))(
    '%s works on titles alone',
    async (name) => {
      expect(new Set((await run(name, {}, without('all but titles'))).scores).size).toBeGreaterThan(1);
    },
  );

  test.each([
    ['dkn', { userEncoder: 'ripple' }, 'The user encoder ripple needs a graph, and this data has none.'],
    ['libfm', { predictor: 'dot' }, 'entity-mean needs entities'],
    ['nrms', { features: { words: { path: 'absent.txt' } } }, 'absent.txt: no such file'],
  ])('%s with %j is refused before any work', async (name, options, message) => {
    const stages = [];
    const fitting = createRecommender(name, options).fit(without('a graph'), {
      onProgress: ({ stage }) => stages.push(stage),
    });
    await expect(fitting).rejects.toThrow(message);
    expect(stages).toEqual([]);
  });
});

describe('the feature stages swap', () => {
  const random = new Random(1);
  const vectorFile = (names) =>
    fileWith(
      'vectors.txt',
      names.map((name) => `${name} ${random.next()} ${random.next()} ${random.next()}\n`).join(''),
    );
  const { articles, entityIds } = sampleData().catalogue;
  const WORDS = ['Cup', 'goal', 'bank', 'rates', 'unused'];

  test.each([
    ['nrteh', () => ({ textEmbedder: { name: 'mean-words', dimensions: 4 } })],
    ['nrteh', () => ({ textEmbedder: { name: 'mean-words', path: vectorFile(WORDS) } })],
    ['nrteh', () => ({ textEmbedder: { name: 'file', path: vectorFile(articles.ids) } })],
    ['nrms', () => ({ textEmbedder: { name: 'file', path: vectorFile(articles.ids) } })],
    ['nrms', () => ({ features: { words: { path: vectorFile(WORDS) } } })],
    ...['transh', 'transr', 'transd'].map((name) => [
      'nrteh',
      () => ({ graphEmbedder: { name, dimensions: 3, epochs: 2 } }),
    ]),
    ['ripplenet', () => ({ graphEmbedder: { name: 'file', path: vectorFile(entityIds) } })],
  ])('in %s, %#', async (name, options) => {
    const { scores } = await run(name, options());
    expect(scores.every(Number.isFinite)).toBe(true);
    expect(scores).not.toEqual((await run(name, {})).scores);
  });

  test('umap-js finds other topics', async () => {
    const [ours, theirs] = [{ reducer: 'umap' }, { reducer: 'umap-js' }].map((reducer) => ({
      ...reducer,
      textEmbedder: { dimensions: 6 },
      clusterer: { minClusterSize: 3 },
    }));
    expect((await run('nrteh', theirs)).scores).not.toEqual((await run('nrteh', ours)).scores);
  });

  test("a user's stages are called with their options, and never cached", async () => {
    const calls = [];
    const own = (result) => ({
      defaults: { size: 1 },
      build: (inputs, options) => (calls.push(options), result(inputs)),
    });
    const parts = {
      textEmbedders: {
        own: own(({ articles }) => ({ titles: articles.titles.map((title) => [title.length, 7]) })),
      },
      reducers: { own: own(() => async (vectors) => vectors) },
      clusterers: {
        own: own(
          () =>
            async ({ rows }) =>
              new Int32Array(rows).map((_, row) => row % 2),
        ),
      },
      graphEmbedders: { own: own(({ entityIds }) => entityIds.map((id) => [id.length, 1])) },
    };
    const cacheFolder = folderWith();
    await run('nrteh', {
      parts,
      cacheFolder,
      textEmbedder: 'own',
      reducer: 'own',
      clusterer: { name: 'own', size: 2 },
      graphEmbedder: 'own',
    });
    expect([calls, readdirSync(cacheFolder)]).toEqual([[1, 1, 2, 1].map((size) => ({ size, seed: 1 })), []]);
  });

  test('a file of other ids or words is named', async () => {
    await expect(run('nrteh', { textEmbedder: { name: 'file', path: vectorFile(WORDS) } })).rejects.toThrow(
      'an article id, such as "N0"',
    );
    await expect(
      run('nrms', { features: { words: { path: vectorFile(entityIds.slice(4).map(() => 'zz')) } } }),
    ).rejects.toThrow('none of the words');
  });
});

test("mistakes in a user's parts are named", async () => {
  const using = (kind, options) =>
    run('nrms', { parts: { predictors: { own: kind } }, predictor: { name: 'own', ...options } });
  await expect(using({})).rejects.toThrow('predictors.own needs a function build');
  await expect(using({ build: ({ topics }) => topics })).rejects.toThrow("uses: ['topics']");
  await expect(using({ build: () => ({ score: (users) => users }) })).rejects.toThrow(
    'The predictor should give a tensor of shape',
  );
  await expect(using({ build: Object, defaults: { depth: 1 } }, { dept: 2 })).rejects.toThrow(
    'Did you mean "depth"?',
  );
  await expect(using({ build: Object, defaults: { depth: 1 } }, { depth: '2' })).rejects.toThrow(
    'Expected a number',
  );
  expect(() => settingsOf('nrms', [], { predictors: { dot: { build: Object } } })).toThrow(
    'a name of its own',
  );
  expect(() => settingsOf('nrms', [], { predictor: {} })).toThrow('Expected parts under one of these names');
});
