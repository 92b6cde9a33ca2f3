import assert from 'node:assert/strict';

/** Each check's name, and a function that throws if it fails. They suit any test runner. */
export type Checks = Record<string, () => Promise<void>>;

export function assertNear(actual: ArrayLike<number>, expected: ArrayLike<number>): void {
  assert.equal(actual.length, expected.length);
  for (let at = 0; at < expected.length; at++) {
    const isNear = Math.abs(actual[at] - expected[at]) <= 1e-4 * (1 + Math.abs(expected[at]));
    assert.ok(isNear, `Value ${at} is ${actual[at]}, not ${expected[at]}.`);
  }
}

export function assertFinite(values: ArrayLike<number>, count: number): void {
  assert.equal(values.length, count, `Expected ${count} values, found ${values.length}.`);
  assert.ok(Array.from(values).every(Number.isFinite), 'A value is NaN or infinite.');
}
