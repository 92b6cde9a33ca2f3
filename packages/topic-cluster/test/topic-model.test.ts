import { toArrays } from '@newsloom/core';
import { expect, test } from 'vitest';
import { adjustedRandIndex, purity } from '../../../tools/quality';
import { fileWith } from '../../../tools/test-support';
import { topicMixtures, TopicModel, topicWeights } from '../src';
import { blobs } from './blobs';

const near = (values) => values.map((value) => expect.closeTo(value, 5));
const { points, labels, centres } = blobs(600, 16, 4);

test.each(['umap', 'umap-js'])('finds the planted topics with %s, and their words', async (reducer) => {
  const model = await TopicModel.fit(points, { reducer });
  expect(adjustedRandIndex(model.assignment.topics, labels)).toBe(1);
  const words = model.words({ names: ['a', 'b', 'c', 'd'], vectors: centres }, 1);
  expect([0, 1, 2, 3].map((text) => words[model.assignment.topics[text]][0])).toEqual(['a', 'b', 'c', 'd']);
});

test('a topic vector is the mean of unit vectors, with noise left out', async () => {
  const steps = { reducer: async (vectors) => vectors, clusterer: async () => Int32Array.of(0, 0, 1, -1) };
  const model = await TopicModel.fit(
    [
      [3, 4],
      [0, 2],
      [-5, 0],
      [9, 1],
    ],
    steps,
  );
  expect(toArrays(model.centroids)).toEqual([near([0.3, 0.9]), near([-1, 0])]);
  expect([[...model.sizes], model.typicalDocuments(0, 3).at(-1)]).toEqual([[3, 1], 3]);
});

test('keywords are the words that set a topic apart, not its commonest', async () => {
  const model = await TopicModel.fit(points);
  const keywords = model.keywords(
    labels.map((label, text) => ['the', `rare${text}`, ...(text % 3 ? [`topic${label}`] : [])]),
    1,
  );
  expect(keywords[model.assignment.topics[2]]).toEqual(['topic2']);
});

test('equations 6 and 7, worked by hand', async () => {
  const [texts, topics] = [
    [[Math.log(3) / 4, 0]],
    [
      [2, 0],
      [0, 4],
    ],
  ];
  expect(toArrays(await topicWeights(texts, topics, { temperature: 0.5 }))).toEqual([near([0.75, 0.25])]);
  expect(toArrays(await topicMixtures(texts, topics, { temperature: 0.5 }))).toEqual([near([1.5, 1])]);
});

test('merging joins the topics that are most alike', async () => {
  const vectors = [...new Array(5).fill([1, 0]), ...new Array(4).fill([0, 1]), [0.2, 1]];
  const model = await TopicModel.fit(vectors, {
    reducer: async (given) => given,
    clusterer: async () => Int32Array.of(0, 1, 2),
  });
  const merged = await model.mergeTo(2, vectors);
  expect([model.count, purity(merged.assignment.topics, [0, 0, 0, 0, 0, 1, 1, 1, 1, 1])]).toEqual([3, 1]);
  expect([...merged.sizes]).toEqual([5, 5]);
});

test('new texts are assigned, also after saving; a zero vector gets no topic', async () => {
  const [model, path] = [await TopicModel.fit(points), fileWith('topics.bin')];
  await model.save(path);
  const { topics } = await (await TopicModel.load(path)).assign([...centres, new Array(16).fill(0)]);
  expect([...topics]).toEqual([...model.assignment.topics.subarray(0, 4), -1]);
  await expect(model.assign([[1]])).rejects.toThrow('expected 16 dimensions, found 1');
});

test('copies of one text do not split its topic', async () => {
  const model = await TopicModel.fit([...points, ...new Array(300).fill(points[0])]);
  expect([...model.sizes]).toEqual([450, 150, 150, 150]);
});

test.each([1, 3, 29, 31])('a corpus of %i texts without clusters gets one topic', async (count) => {
  expect([...(await TopicModel.fit(blobs(count, 8, 1).points)).sizes]).toEqual([count]);
});
