import { expect, test } from 'vitest';
import { z } from 'zod';
import { InputError, parseOptions } from '../src';

const schema = z.strictObject({ epochs: z.int().min(1).default(20), rate: z.number().optional() });

test('undefined means the default, whatever its key', () => {
  expect(parseOptions('', schema, { epochs: undefined, rate: undefined, other: undefined })).toStrictEqual({
    epochs: 20,
  });
});

const cycle = {};
cycle.self = cycle;

test.each([
  ['Did you mean "epochs"?', { epoch: 3 }],
  ['epochs is 0.', { epochs: 0 }],
  ['epochs is "2".', { epochs: '2' }],
  ['epochs is null.', { epochs: null }],
  ['epochs is 2n.', { epochs: 2n }],
  ['rate is NaN.', { rate: NaN }],
  ['rate is Infinity.', { rate: Infinity }],
  ['rate is [Function: abs].', { rate: Math.abs }],
  ['rate is <ref *1> { self: [Circular *1] }.', { rate: cycle }],
  ['Options is null.', null],
])('a mistake is an InputError: %s', (message, given) => {
  expect(() => parseOptions('', schema, given)).toThrow(InputError);
  expect(() => parseOptions('', schema, given)).toThrow(message);
});
