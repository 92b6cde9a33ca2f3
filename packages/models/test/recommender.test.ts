import { listAt, ListsBuilder, Random, renumber, toLists, withoutLabels, zeroVectors } from '@newsloom/core';
import { generateNewsroom, splitDataset } from '@newsloom/datasets';
import * as tf from '@tensorflow/tfjs-core';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { abortingAt, folderWith } from '../../../tools/test-support';
import { createRecommender, isPreset, Registry, settingsOf } from '../src';
import { sampleCandidates } from '../src/neural/sampling';
import { clickLoss } from '../src/neural/training';

tf.env().set('PROD', true);
const newsroom = () =>
  generateNewsroom({ articles: 600, readers: 100, impressions: 300, candidates: 8, towns: 3 });
const QUICK = {
  textEmbedder: { dimensions: 16, epochs: 3 },
  graphEmbedder: { dimensions: 8, epochs: 2 },
  training: { epochs: 2, learningRate: 0.01 },
};

async function run(name, dataset, options = {}, controls = {}) {
  const split = splitDataset(dataset);
  const model = createRecommender(name, { ...(isPreset(name) ? QUICK : {}), ...options });
  const report = await model.fit(split, controls);
  return { model, split, report, scores: await model.score(withoutLabels(split.test)) };
}

describe.each(new Registry().modelNames)('%s', (name) => {
  const options = isPreset(name) ? { training: { epochs: 1, learningRate: 0.01, historyLength: 4 } } : {};

  test('changing the test labels changes no prediction', async () => {
    const changed = newsroom();
    const { labels } = changed.parts[0];
    labels.subarray(0.8 * labels.length).reverse();
    const [before, after] = [await run(name, newsroom(), options), await run(name, changed, options)];
    expect(after.split.test.labels).not.toEqual(before.split.test.labels);
    expect(after.scores).toEqual(before.scores);
  });

  test("a later article's title changes no other article's score", async () => {
    const before = await run(name, newsroom(), options);
    const changed = newsroom();
    const isRetitled = (article) =>
      article >= 300 && article % 2 === 0 && !before.split.fittable.includes(article);
    const { articles } = changed.catalogue;
    articles.titles = articles.titles.map((title, article) =>
      isRetitled(article) ? 'lunar lander bakes novel words' : title,
    );
    // Validation articles may choose the epoch, so their titles stay.
    for (const article of before.split.validation.candidates.values)
      articles.titles[article] = before.split.catalogue.articles.titles[article];
    const after = await run(name, changed, options);
    // Equation 21 scales a request's scores together, so the retitled articles are left out of the requests.
    const requests = withoutLabels(before.split.test);
    const candidates = renumber(requests.candidates, (article) => (isRetitled(article) ? -1 : article));
    expect(candidates.values.length).toBeLessThan(after.scores.length);
    const others = async ({ model }) => [...(await model.score({ ...requests, candidates }))];
    expect(await others(after)).toEqual((await others(before)).map((score) => expect.closeTo(score, 5)));
  });
});

test('tf-idf and popular, worked by hand', async () => {
  const dataset = newsroom();
  dataset.catalogue.articles.titles = dataset.catalogue.articles.titles.map(
    (_, article) => ['a', 'b', 'a b'][article] ?? 'c',
  );
  const requests = {
    readers: Int32Array.of(0),
    times: Float64Array.of(0),
    histories: toLists([[0, 0, 1]]),
    candidates: toLists([[0, 1, 2, 3]]),
  };
  const cosines = await (await run('tf-idf', dataset)).model.score(requests);
  expect([...cosines]).toEqual(
    [2, 1, 3 / Math.SQRT2, 0].map((product) => expect.closeTo(product / Math.sqrt(5), 6)),
  );
  const { split, scores } = await run('popular', dataset);
  const clicked = split.train.candidates.values.filter((_, at) => split.train.labels[at]);
  expect([...scores]).toEqual(
    Array.from(
      split.test.candidates.values,
      (article) => clicked.filter((click) => click === article).length,
    ),
  );
});

test('the two losses, worked by hand', () => {
  const logits = tf.tensor1d([Math.log(3), 0]);
  expect(clickLoss(logits, { loss: 'softmax', negatives: 1 }).arraySync()).toBeCloseTo(-Math.log(0.75), 6);
  expect(clickLoss(logits, { loss: 'cross-entropy', negatives: 1 }).arraySync()).toBeCloseTo(
    -Math.log(0.75 * 0.5) / 2,
    6,
  );
});

test('negatives come from the same impression, and repeat only when too few', () => {
  const log = {
    candidates: toLists([
      [1, 2, 3, 4],
      [5, 6],
    ]),
    labels: Uint8Array.of(0, 1, 0, 0, 1, 0),
  };
  const sampled = sampleCandidates(log, Int32Array.of(0, 1), 3, new Random(1));
  expect([sampled.values[0], ...listAt(sampled, 0).slice(1).sort(), ...listAt(sampled, 1)]).toEqual([
    2, 1, 3, 4, 5, 6, 6, 6,
  ]);
});

test('training stops early and keeps the best epoch', async () => {
  const { report, model, split } = await run('nrteh', newsroom(), {
    training: { epochs: 50, patience: 2, learningRate: 0.05 },
  });
  const curve = report.validationCurve;
  const best = curve.indexOf(Math.max(...curve));
  expect(curve.length).toBe(best + 3);
  const stopped = await run('nrteh', newsroom(), {
    training: { epochs: best, patience: 2, learningRate: 0.05 },
  });
  expect(await model.score(split.test)).toEqual(stopped.scores);
});

test('without a graph it uses entity vectors alone, and without entities topics alone, and says so', async () => {
  const dataset = newsroom();
  const { catalogue } = dataset;
  catalogue.graph = undefined;
  catalogue.entityVectors = zeroVectors(catalogue.entityIds.length, 4);
  new Random(1).fillUniform(catalogue.entityVectors.data, 1);
  const withVectors = await run('nrteh', dataset);
  expect(withVectors.report.notes.join()).toContain('entity vectors are used alone');
  const none = new ListsBuilder();
  catalogue.articles.ids.forEach(() => none.endList());
  catalogue.articles.entities = none.build();
  const withTopics = await run('nrteh', dataset);
  expect(withTopics.report.notes.join()).toContain('the text is used alone');
  expect(withTopics.scores).not.toEqual(withVectors.scores);
});

describe('the feature cache', () => {
  async function stagesRun(name, dataset, options, threads = 1) {
    const stages = new Set();
    const result = await run(name, dataset, options, {
      threads,
      onProgress: ({ stage }) => stages.add(stage),
    });
    return {
      ...result,
      computed: ['Text vectors', 'UMAP layout', 'Graph vectors'].map((stage) => stages.has(stage)),
    };
  }

  test('serves a second run and another model, with the same scores and the cold time', async () => {
    const options = { cacheFolder: folderWith() };
    const [cold, warm] = [
      await stagesRun('nrteh', newsroom(), options),
      await stagesRun('nrteh', newsroom(), options),
    ];
    expect([cold.computed, warm.computed]).toEqual([
      [true, true, true],
      [false, false, false],
    ]);
    expect(warm.scores).toEqual(cold.scores);
    expect((await stagesRun('dkn', newsroom(), options)).computed).toEqual([false, false, false]);
  });

  test('never serves other content, split, settings, seed or thread count', async () => {
    const options = { cacheFolder: folderWith() };
    await stagesRun('nrteh', newsroom(), options);
    const computedAfter = async (change, more = {}, threads = 1) => {
      const dataset = newsroom();
      change(dataset.catalogue);
      return (await stagesRun('nrteh', dataset, { ...options, ...more }, threads)).computed;
    };
    expect(await computedAfter(({ articles }) => (articles.titles[5] += ' comet'))).toEqual([
      true,
      true,
      false,
    ]);
    expect(await computedAfter(({ articles }) => (articles.publishedAt[5] = Infinity))).toEqual([
      true,
      true,
      false,
    ]);
    expect(await computedAfter(({ graph }) => (graph.relations[0] = 1))).toEqual([false, false, true]);
    expect(await computedAfter(Object, { clusterer: { minClusterSize: 5 } })).toEqual([false, true, false]);
    expect(await computedAfter(Object, { seed: 2 })).toEqual([true, true, true]);
    expect(await computedAfter(Object, {}, 2)).toEqual([true, true, true]);
  });

  test('recomputes a damaged entry', async () => {
    const cacheFolder = folderWith();
    const cold = await stagesRun('nrteh', newsroom(), { cacheFolder });
    const paths = readdirSync(cacheFolder).map((name) => join(cacheFolder, name));
    for (const path of paths) writeFileSync(path, 'damaged');
    expect((await stagesRun('nrteh', newsroom(), { cacheFolder })).scores).toEqual(cold.scores);
    expect(paths.every((path) => statSync(path).size > 100)).toBe(true);
  });
});

test("fitting leaves the caller's backend and memory as they were, also when aborted", async () => {
  await tf.setBackend('cpu');
  const before = tf.memory().numTensors;
  (await run('nrteh', newsroom())).model.dispose();
  await expect(run('nrteh', newsroom(), {}, abortingAt(/Epoch/))).rejects.toThrow(/abort/);
  expect([tf.getBackend(), tf.memory().numTensors]).toEqual(['cpu', before]);
});

test('fits that overlap keep their own backends', async () => {
  // The plain backend is slow.
  const data = generateNewsroom({ articles: 100, readers: 10, impressions: 60, candidates: 4, towns: 1 });
  const training = { epochs: 2, historyLength: 4, batchSize: 16 };
  const watched = async (backend) => {
    const seen = new Set();
    const onProgress = ({ stage }) => /^Epoch/.test(stage) && seen.add(tf.getBackend());
    const { scores } = await run('nrteh', data, { backend, training }, { onProgress, threads: 1 });
    return { seen: [...seen], scores };
  };
  const alone = [await watched('cpu'), await watched('simd')];
  expect(await Promise.all(['cpu', 'simd'].map(watched))).toEqual(alone);
  expect(alone.map(({ seen }) => seen)).toEqual([['cpu'], ['simd']]);
});

test('settings are checked at once, and a swapped part leaves its options behind', () => {
  expect(() => createRecommender('nrthe')).toThrow('Did you mean "nrteh"?');
  expect(() => createRecommender('nrteh', { userEncoder: { hop: 1 } })).toThrow('Did you mean "hops"?');
  expect(() => createRecommender('popular', { training: {} })).toThrow('popular has no options');
  expect(settingsOf('nrteh-paper', [{ userEncoder: { hops: 3 } }]).userEncoder).toMatchObject({
    hops: 3,
    hopZero: false,
  });
  expect(settingsOf('nrteh-paper', [{ userEncoder: 'mean' }]).userEncoder).toEqual({ name: 'mean' });
});

test.each([
  ['nrteh', { textEmbedder: { dimensions: 8192 } }, 'textEmbedder.dimensions'],
  ['nrteh', { graphEmbedder: { dimensions: 512 } }, 'graphEmbedder.dimensions'],
  ['lstur', {}, 'textEmbedder.dimensions'],
])('%s with %j is refused before it starts where it cannot fit in 4 GB', async (name, settings, setting) => {
  const split = splitDataset(newsroom());
  const { graph } = split.catalogue;
  // Only the sizes are read.
  const large = {
    ...split,
    catalogue: { ...split.catalogue, graph: { ...graph, relationIds: new Array(800).fill('') } },
    train: {
      ...split.train,
      readers: new Int32Array(600_000).map((_, reader) => reader),
      histories: { offsets: new Int32Array(600_001) },
    },
    fittable: new Int32Array(200_000),
  };
  const stages = [];
  const fitting = createRecommender(name, settings).fit(large, {
    onProgress: ({ stage }) => stages.push(stage),
  });
  await expect(fitting).rejects.toThrow(`WebAssembly holds 4 GB. Lower ${setting}.`);
  expect(stages).toEqual([]);
});
