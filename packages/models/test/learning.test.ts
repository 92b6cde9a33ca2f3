import { outcomesOf, Random, range, selectImpressions, toLists, withoutLabels } from '@newsloom/core';
import { generateNewsroom, splitDataset } from '@newsloom/datasets';
import { meanAuc } from '@newsloom/metrics';
import { useSimdBackend } from '@newsloom/tfjs-backend';
import * as tf from '@tensorflow/tfjs-core';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { createRecommender, isPreset, Registry } from '../src';

tf.env().set('PROD', true);
const cacheFolder = mkdtempSync(join(tmpdir(), 'newsloom-test-'));
afterAll(() => rmSync(cacheFolder, { recursive: true }));
const newsroom = generateNewsroom({
  articles: 1500,
  readers: 300,
  impressions: 4000,
  candidates: 8,
  towns: 6,
});
const split = splitDataset(newsroom);
const FEATURES = {
  cacheFolder,
  textEmbedder: { dimensions: 48 },
  graphEmbedder: { dimensions: 24, epochs: 100 },
};

/** Eight impressions with arbitrary clicks. NRTEH as printed can only weigh what a history leads to, so it needs long ones. */
const random = new Random(1);
const articles = random.shuffle(range(1500));
const tiny = {
  ids: Array.from(range(8), String),
  readers: range(8),
  times: new Float64Array(8),
  histories: toLists(Array.from(range(8), (row) => articles.subarray(50 * row, 50 * row + 20))),
  candidates: toLists(Array.from(range(8), (row) => articles.subarray(50 * row + 47, 50 * row + 50))),
  labels: new Uint8Array(24).map((_, at) => Number(at % 3 === 0)),
};

/** Everyone clicks the first five beats, whatever they have read. No model starts out knowing that. */
function withSharedTaste(log, count) {
  const isLiked = (article) => newsroom.stories[article].beat < 5;
  const some = selectImpressions(log, range(count));
  const histories = Array.from(some.readers, () => Array.from({ length: 12 }, () => random.below(1500)));
  return { ...some, histories: toLists(histories), labels: Uint8Array.from(some.candidates.values, isLiked) };
}
const shared = {
  train: withSharedTaste(split.train, 500),
  validation: withSharedTaste(split.validation, 100),
  test: withSharedTaste(split.test, 400),
};

describe.each(new Registry().modelNames.filter(isPreset))('%s', (name) => {
  test('fits a tiny set perfectly', async () => {
    const training = { epochs: 100, patience: 100, learningRate: 0.03, l2: 0, negatives: 2 };
    const model = createRecommender(name, { ...FEATURES, training });
    const { validationCurve } = await model.fit({ ...split, train: tiny, validation: tiny });
    expect([validationCurve[0] < 0.9, Math.max(...validationCurve)]).toEqual([true, 1]);
    model.dispose();
  });

  // As printed, NRTEH has no weight that all readers share.
  test.runIf(name !== 'nrteh-paper')('learns a taste that its first weights do not have', async () => {
    const aucAfter = async (epochs) => {
      const model = createRecommender(name, {
        ...FEATURES,
        training: { epochs, learningRate: 0.01, l2: 0, negatives: 1 },
      });
      await model.fit({ ...split, ...shared });
      const scores = await model.score(withoutLabels(shared.test));
      model.dispose();
      return meanAuc(outcomesOf(shared.test, scores));
    };
    const [untrained, trained] = [await aucAfter(0), await aucAfter(3)];
    expect([untrained < 0.6, trained > 0.95], `${untrained} to ${trained}`).toEqual([true, true]);
  });

  test('beats chance clearly on the newsroom, with no large tensor on a stock kernel and no growth in memory', async () => {
    const backend = await useSimdBackend();
    const [large, tensors] = [new Set(), []];
    backend.onStockKernel = (kernel, inputs) =>
      inputs.some(({ shape }) => tf.util.sizeFromShape(shape) > 64) && large.add(kernel);
    const onProgress = ({ stage, done }) =>
      /^Epoch/.test(stage) && done === 0 && tensors.push(tf.memory().numBytes);
    const model = createRecommender(name, { ...FEATURES, training: { epochs: 2 } });
    await model.fit(
      {
        ...split,
        train: selectImpressions(split.train, range(600)),
        validation: selectImpressions(split.validation, range(200)),
      },
      { onProgress },
    );
    backend.onStockKernel = undefined;
    // Chance has a standard error of 0.012 here.
    expect(meanAuc(outcomesOf(split.test, await model.score(withoutLabels(split.test))))).toBeGreaterThan(
      0.55,
    );
    expect([[...large], tensors[1]]).toEqual([[], tensors[0]]);
    model.dispose();
  });
});
