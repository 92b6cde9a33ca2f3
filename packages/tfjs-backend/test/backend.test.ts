import { Random } from '@newsloom/core';
import * as tf from '@tensorflow/tfjs-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { useSimdBackend } from '../src';

const backendAtImport = (await tf.ready(), tf.getBackend());
let simd;
beforeAll(async () => {
  tf.env().set('PROD', true);
  simd = await useSimdBackend({ threads: 3 });
  simd.poisonsFreedMemory = true;
});

const sizes = (random, rank, most = 9) => Array.from({ length: rank }, () => 1 + random.below(most));
const anyShape = (random) => (random.below(6) ? sizes(random, 1 + random.below(4)) : [37, 53, 41]);
const thinned = (random, shape) =>
  shape.slice(random.below(shape.length + 1)).map((size) => (random.below(3) ? size : 1));
const positive = (x) => tf.add(tf.abs(x), 0.5);

/** Each case draws its operands' shapes, and an operation on them. */
const CASES = {};
for (const name of ['add', 'sub', 'mul', 'div']) {
  CASES[name] = (random) => {
    const shape = anyShape(random);
    return [
      random.shuffle([shape, thinned(random, shape)]),
      (a, b) => tf[name](a, name === 'div' ? positive(b) : b),
    ];
  };
}
// Their stock gradients do not broadcast.
for (const name of ['maximum', 'minimum'])
  CASES[name] = (random) => [new Array(2).fill(anyShape(random)), tf[name]];
for (const name of [
  'relu',
  'sigmoid',
  'tanh',
  'exp',
  'softplus',
  'neg',
  'abs',
  'square',
  'softmax',
  'logSoftmax',
]) {
  CASES[name] = (random) => [[anyShape(random)], (x) => tf[name](tf.mul(x, 3))];
}
for (const name of ['log', 'sqrt', 'rsqrt'])
  CASES[name] = (random) => [[anyShape(random)], (x) => tf[name](positive(x))];
for (const name of ['sum', 'mean', 'max']) {
  CASES[name] = (random) => {
    const shape = anyShape(random);
    const axes = shape.map((_, axis) => axis).filter(() => random.below(2));
    const keepDims = random.below(2) === 1;
    return [[shape], (x) => tf[name](x, axes.length > 0 ? axes : undefined, keepDims)];
  };
}
const alongAnAxis = (make) => (random) => {
  const shape = anyShape(random);
  return make(shape, random.below(shape.length), random);
};
Object.assign(CASES, {
  matMul: (random) => {
    const [rows, depth, columns] = random.below(4) ? sizes(random, 3, 40) : [70, 330, 270];
    const batch = rows === 70 ? [] : sizes(random, random.below(3), 3);
    const [transposeA, transposeB] = [random.below(2) === 1, random.below(2) === 1];
    const a = [...(random.below(4) ? batch : []), ...(transposeA ? [depth, rows] : [rows, depth])];
    const b = [...(random.below(2) ? batch : []), ...(transposeB ? [columns, depth] : [depth, columns])];
    return [[a, b], (left, right) => tf.matMul(left, right, transposeA, transposeB)];
  },
  concat: alongAnAxis((shape, axis) => [[shape, shape.with(axis, 3)], (a, b) => tf.concat([a, b, a], axis)]),
  stack: alongAnAxis((shape, axis) => [[shape, shape], (a, b) => tf.stack([a, b], axis)]),
  unstack: alongAnAxis((shape, axis) => [
    [shape.with(axis, 3)],
    (x) => tf.stack(tf.unstack(x, axis).reverse()),
  ]),
  split: alongAnAxis((shape, axis) => [
    [shape.with(axis, 7)],
    (x) => tf.concat(tf.split(x, [2, 4, 1], axis).reverse(), axis),
  ]),
  slice: alongAnAxis((shape, _, random) => {
    const begin = shape.map((size) => random.below(size));
    const size = shape.map((length, axis) => 1 + random.below(length - begin[axis]));
    return [[shape], (x) => tf.slice(x, begin, size)];
  }),
  stridedSlice: () => [[[6, 5]], (x) => tf.mul(x, tf.stridedSlice(tf.range(0, 20), [5], [10], [1]))],
  pad: alongAnAxis((shape, axis) => [
    [shape],
    (x) =>
      tf.pad(
        x,
        shape.map((_, other) => [other === axis ? 2 : 0, 1]),
        7,
      ),
  ]),
  transpose: alongAnAxis((shape, _, random) => {
    const order = random.shuffle(shape.map((__, axis) => axis));
    return [[shape], (x) => tf.transpose(x, order)];
  }),
  tile: (random) => {
    const shape = sizes(random, 1 + random.below(3));
    const repeats = sizes(random, shape.length, 3);
    return [[shape], (x) => tf.tile(x, repeats)];
  },
  gather: alongAnAxis((shape, axis, random) => {
    const indices = Array.from({ length: 12 }, () => random.below(shape[axis]));
    return [[shape], (x) => tf.gather(x, tf.tensor(indices, axis === 0 ? [3, 4] : [12], 'int32'), axis)];
  }),
  unsortedSegmentSum: alongAnAxis((shape, _, random) => {
    const segments = Array.from({ length: shape[0] }, () => random.below(6) - 1);
    return [[shape], (x) => tf.unsortedSegmentSum(x, tf.tensor1d(segments, 'int32'), 6)];
  }),
  'cast and fill': (random) => [
    [[4, 5]],
    (
      (value) => (x) =>
        tf.mul(tf.add(x, tf.fill([5], value)), tf.cast(tf.range(0, 5, 1, 'int32'), 'float32'))
    )(random.next()),
  ],
});

async function evaluate(backend, shapes, operation, seed) {
  await tf.setBackend(backend);
  return tf.tidy(() => {
    const random = new Random(seed);
    const draw = (shape) =>
      tf.tensor(random.fillUniform(new Float32Array(tf.util.sizeFromShape(shape)), 1), shape);
    const inputs = shapes.map(draw);
    const value = operation(...inputs);
    const gradients = tf.grads(operation)(inputs, draw(value.shape));
    return [value, ...gradients].map((tensor) => ({ shape: tensor.shape, values: tensor.dataSync() }));
  });
}

function largestError(actual, expected) {
  return expected.reduce(
    (most, value, index) => Math.max(most, Math.abs(actual[index] - value) / (1 + Math.abs(value))),
    0,
  );
}

describe('values and gradients match the stock cpu backend', () => {
  test.each(Object.keys(CASES))('%s', async (name) => {
    for (let seed = 0; seed < 15; seed++) {
      const [shapes, operation] = CASES[name](new Random(seed, name.length));
      const expected = await evaluate('cpu', shapes, operation, seed);
      const actual = await evaluate('simd', shapes, operation, seed);
      expected.forEach(({ shape, values }, index) => {
        expect(actual[index].shape).toEqual(shape);
        expect(
          largestError(actual[index].values, values),
          `${JSON.stringify(shapes)}, output ${index}`,
        ).toBeLessThan(5e-4);
      });
    }
    expect(simd.numDataIds()).toBe(0);
  });
});

// Both backends share these gradients, so the comparison above cannot judge them.
describe('our own gradients match finite differences', () => {
  test.each(['matMul', 'sum', 'mean', 'gather', 'unsortedSegmentSum'])('%s', async (name) => {
    await tf.setBackend('simd');
    for (let seed = 0; seed < 25; seed++) {
      const random = new Random(seed, 7);
      const [shapes, operation] = CASES[name](random);
      tf.tidy(() => {
        const draw = (shape) =>
          tf.tensor(random.fillUniform(new Float32Array(tf.util.sizeFromShape(shape)), 1), shape);
        const inputs = shapes.map(draw);
        const weights = draw(operation(...inputs).shape);
        tf.grads(operation)(inputs, weights).forEach((gradient, index) => {
          // The operations are linear in each input, so a whole step is exact.
          const step = draw(shapes[index]);
          const change = tf.sub(
            operation(...inputs.with(index, tf.add(inputs[index], step))),
            operation(...inputs),
          );
          const [expected, actual] = [tf.mul(change, weights), tf.mul(gradient, step)].map((terms) =>
            tf.sum(terms).dataSync(),
          );
          expect(largestError(actual, expected)).toBeLessThan(1e-3);
        });
      });
    }
  });
});

test('importing does not choose the backend', () => {
  expect(backendAtImport).toBe('cpu');
});

test('values that were read outlive their tensor, and a tensor does not follow the array it came from', async () => {
  await tf.setBackend('simd');
  const source = Float32Array.of(1, 2, 3);
  const tensor = tf.tensor(source);
  source[0] = 9;
  const read = tensor.dataSync();
  tensor.dispose();
  expect([...read]).toEqual([1, 2, 3]);
});

test('tensors move between backends, and chained ops work', async () => {
  await tf.setBackend('cpu');
  const tensor = tf.tensor([1, 2]);
  await tf.setBackend('simd');
  expect(tf.tidy(() => tensor.square().arraySync())).toEqual([1, 4]);
  tensor.dispose();
});

test('mistakes get the stock errors', async () => {
  await tf.setBackend('simd');
  expect(() => tf.tidy(() => tf.gather(tf.ones([2, 2]), [2]))).toThrow(/index value 2/);
  expect(() => tf.tidy(() => tf.matMul(tf.ones([2, 3]), tf.ones([2, 3])))).toThrow(/inner shapes/);
});

test('empty tensors work', async () => {
  await tf.setBackend('simd');
  tf.tidy(() => {
    expect(tf.matMul(tf.ones([2, 0]), tf.ones([0, 2])).arraySync()).toEqual([
      [0, 0],
      [0, 0],
    ]);
    expect(tf.add(tf.ones([0, 3]), 1).shape).toEqual([0, 3]);
    expect(tf.concat([tf.ones([2, 0]), tf.ones([2, 1])], 1).arraySync()).toEqual([[1], [1]]);
  });
});
