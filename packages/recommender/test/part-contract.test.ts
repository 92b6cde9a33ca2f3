// The contract that every news encoder, user encoder and predictor keeps, inside a plain TensorFlow.js loop.
import { Random } from '@newsloom/core';
import { generateNewsroom } from '@newsloom/datasets';
import { useSimdBackend } from '@newsloom/tfjs-backend';
import * as tf from '@tensorflow/tfjs-core';
import { beforeEach, describe, expect, test } from 'vitest';
import { fileWith } from '../../../tools/test-support';
import { SLOTS } from '../src';

tf.env().set('PROD', true);
beforeEach(async () => void ((await useSimdBackend()).poisonsFreedMemory = true));

const { articles, graph } = generateNewsroom({
  articles: 40,
  readers: 1,
  impressions: 1,
  towns: 2,
}).catalogue;
const draw = (rows, dimensions, seed = 1) => ({
  rows,
  dimensions,
  data: new Random(seed).fillUniform(new Float32Array(rows * dimensions), 1),
});
const knowledge = { graph, entities: articles.entities, entityVectors: draw(graph.entityIds.length, 3) };
const inputs = { articles, topics: draw(40, 5), knowledge, news: { dimensions: 8, entityDimensions: 3 } };
const HISTORIES = [[3, 1, 4, 1, 5], [], [9], [2, 6, 30]];

const rowsOf = (seed, rows) =>
  tf.gather(tf.tensor(draw(40, 8, seed).data, [40, 8]), tf.tensor1d(rows, 'int32'));
/** Each slot's output for some of the four sample items. */
const OUTPUTS = {
  newsEncoder: (part, items) => part.encode(items.map((item) => 13 * item)),
  userEncoder: (part, items) =>
    part.encode({
      vectors: rowsOf(1, [...Array(40).keys()]),
      histories: items.map((item) => HISTORIES[item]),
    }),
  predictor: (part, items) => part.score(rowsOf(1, items), rowsOf(2, items)),
};
const ALL = [0, 1, 2, 3];
const VARIATIONS = { 'topic-propagation': [{ lstm: true }, { attention: false, hops: 0 }] };

const cases = Object.entries(SLOTS).flatMap(([slot, kinds]) =>
  Object.keys(kinds).flatMap((name) =>
    [{}, ...(VARIATIONS[name] ?? [])].map((options) => [slot, name, options]),
  ),
);

describe.each(cases)('%s %s %j', (slot, name, options) => {
  const build = () => SLOTS[slot][name].build(inputs, options);
  const valuesOf = (part, items = ALL) => tf.tidy(() => [...OUTPUTS[slot](part, items).dataSync()]);
  const near = (values) => values.map((value) => expect.closeTo(value, 4));
  const lossOf = (part) => tf.mean(tf.square(tf.sub(OUTPUTS[slot](part, ALL), 1)));
  function train(part) {
    const optimiser = tf.train.adam(0.01);
    for (let step = 0; step < 10 && part.variables.length > 0; step++)
      optimiser.minimize(() => lossOf(part), false, part.variables);
    optimiser.dispose();
    return part;
  }

  test('gives finite values of the stated shape, also for an empty history or batch', () => {
    const part = build();
    expect(OUTPUTS[slot](part, ALL).shape).toEqual(slot === 'predictor' ? [4] : [4, part.dimensions]);
    expect(valuesOf(part).every(Number.isFinite)).toBe(true);
    expect(valuesOf(part, [])).toEqual([]);
  });

  test('an item does not depend on its batch', () => {
    const part = train(build());
    expect(ALL.flatMap((item) => valuesOf(part, [item]))).toEqual(near(valuesOf(part)));
  });

  test('training lowers the loss and moves every weight', () => {
    const [fresh, trained] = [build(), train(build())];
    expect(lossOf(trained).arraySync() < lossOf(fresh).arraySync()).toBe(fresh.variables.length > 0);
    fresh.variables.forEach((variable, index) =>
      expect(trained.variables[index].dataSync()).not.toEqual(variable.dataSync()),
    );
  });

  test('the same seed gives the same result, and the stock backend agrees', async () => {
    const values = valuesOf(train(build()));
    expect(valuesOf(train(build()))).toEqual(values);
    const untrained = valuesOf(build());
    await tf.setBackend('cpu');
    expect(valuesOf(build())).toEqual(near(untrained));
  });

  test('saves and loads', async () => {
    const [trained, loaded, path] = [train(build()), build(), fileWith('part.bin')];
    await trained.save(path);
    await loaded.load(path);
    expect(valuesOf(loaded)).toEqual(valuesOf(trained));
  });

  test('leaves no tensor behind', () => {
    const before = tf.memory().numTensors;
    train(build()).dispose();
    expect(tf.memory().numTensors).toBe(before);
  });

  test('names an unknown option', () => {
    expect(() => SLOTS[slot][name].build(inputs, { sead: 1 })).toThrow('"sead"');
  });
});
