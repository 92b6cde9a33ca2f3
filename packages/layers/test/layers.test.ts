import { toLists } from '@newsloom/core';
import * as tf from '@tensorflow/tfjs-core';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { fileWith } from '../../../tools/test-support';
import { Adam, Lstm, Padded, parseOptions, Part, useSimdBackend } from '../src';

tf.env().set('PROD', true);
await useSimdBackend();

class Sample extends Part {}

test.each(['simd', 'cpu'])(
  "Adam on %s follows TensorFlow.js's own, with the L2 term in its loss",
  async (backend) => {
    await tf.setBackend(backend);
    const start = tf.tensor([1, -2, 3, 0.5, 0]);
    const [ours, theirs] = [tf.variable(start), tf.variable(start)];
    const loss = (weights) => tf.sum(tf.square(tf.sub(tf.tanh(weights), 0.3)));
    const [adam, reference] = [
      new Adam([ours], { learningRate: 0.1, l2: 0.2 }),
      tf.train.adam(0.1, 0.9, 0.999, 1e-8),
    ];
    for (let step = 0; step < 20; step++) {
      adam.minimise(() => loss(ours));
      reference.minimize(
        () => tf.add(loss(theirs), tf.mul(0.2, tf.sum(tf.square(tf.sub(theirs, start))))),
        false,
        [theirs],
      );
    }
    expect(ours.arraySync()).toEqual(theirs.arraySync().map((value) => expect.closeTo(value, 3)));
    expect(start.arraySync()).toEqual([1, -2, 3, 0.5, 0]);
    await useSimdBackend();
  },
);

test('an LSTM of one unit, worked by hand', () => {
  const part = new Sample('sample', { seed: 1 });
  const lstm = new Lstm(part, 'lstm', 1, 1);
  const [W, U, b] = part.variables.map((variable) => variable.dataSync());
  const sigmoid = (x) => 1 / (1 + Math.exp(-x));
  let [state, cell] = [0, 0];
  const expected = [-1, 2].map((x) => {
    const [input, forget, candidate, output] = [0, 1, 2, 3].map(
      (gate) => W[gate] * x + U[gate] * state + b[gate],
    );
    cell = sigmoid(forget) * cell + sigmoid(input) * Math.tanh(candidate);
    return expect.closeTo((state = sigmoid(output) * Math.tanh(cell)), 5);
  });
  expect([...lstm.apply(tf.tensor2d([[2], [-1]]), new Padded(toLists([[1, 0]]))).dataSync()]).toEqual(
    expected,
  );
});

test('weights of another shape or other options are refused, and nothing is loaded', async () => {
  const build = (options, size) => {
    const part = new Sample('sample', { seed: 1, ...options });
    part.addWeight('first', [1], size);
    part.addWeight('second', [size]);
    return part;
  };
  const path = fileWith('part.bin');
  await build({ hops: 1 }, 2).save(path);
  await expect(build({ hops: 2 }, 2).load(path)).rejects.toThrow('saved with hops 1, but this part has 2');
  const other = build({ hops: 1 }, 3);
  await expect(other.load(path)).rejects.toThrow('second of shape [2]');
  expect(other.variables[0].arraySync()).toEqual([3]);
});

test('a mistake in nested options is named', () => {
  const schema = z.strictObject({
    training: z
      .strictObject({ epochs: z.int().default(1), loss: z.enum(['softmax']).optional() })
      .prefault({}),
  });
  expect(parseOptions('', schema, {})).toEqual({ training: { epochs: 1 } });
  expect(() => parseOptions('', schema, { training: { epoch: 2 } })).toThrow(
    'Unknown training option "epoch". Did you mean "epochs"?',
  );
  expect(() => parseOptions('', schema, { training: { epochs: '2' } })).toThrow('training.epochs is "2"');
  expect(() => parseOptions('', schema, { training: { loss: 'soft' } })).toThrow('Did you mean "softmax"?');
});
