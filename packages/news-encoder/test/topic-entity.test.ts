import * as tf from '@tensorflow/tfjs-core';
import { expect, test } from 'vitest';
import { TopicEntityEncoder, useSimdBackend } from '../src';

await useSimdBackend();
const inputs = {
  topics: [
    [1, 2],
    [3, 4],
  ],
  entityVectors: [[10], [20]],
  entities: [[0, 1], []],
  categories: [[0, 1], [1]],
};

test('equation 8: r = t ⊕ k, with k = 0 for a title without entities', () => {
  expect(new TopicEntityEncoder(inputs).encode([1, 0]).arraySync()).toEqual([
    [3, 4, 0],
    [1, 2, 15],
  ]);
});

test("explicit topics add each of the article's categories to t", () => {
  const encoder = new TopicEntityEncoder(inputs);
  encoder.variables[0].assign(
    tf.tensor([
      [100, 0],
      [0, 100],
    ]),
  );
  expect(encoder.encode([0, 1]).arraySync()).toEqual([
    [101, 102, 15],
    [3, 104, 0],
  ]);
  expect(new TopicEntityEncoder(inputs, { explicitTopics: false }).variables).toEqual([]);
});

test('inputs that do not fit are named', () => {
  expect(() => new TopicEntityEncoder({ ...inputs, entities: [[0]] })).toThrow(
    '1 lists of entities for 2 articles',
  );
  expect(() => new TopicEntityEncoder({ ...inputs, entities: [[2], []] })).toThrow(
    '2 is not an index from 0 to 1',
  );
  expect(() => new TopicEntityEncoder(inputs).encode([2])).toThrow('Article 2');
});
