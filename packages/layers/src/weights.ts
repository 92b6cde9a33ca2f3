import { InputError } from '@newsloom/core';
import * as tf from '@tensorflow/tfjs-core';

/** Weights as they are stored: each variable's shape and values, by its name. */
export type Weights = Record<string, { shape: number[]; values: Float32Array }>;

export function weightsOf(variables: ReadonlyMap<string, tf.Variable>): Weights {
  return Object.fromEntries(
    Array.from(variables, ([name, variable]) => [
      name,
      { shape: variable.shape, values: variable.dataSync<'float32'>() },
    ]),
  );
}

/** Throws an InputError that says what differs between a stored part and this one. */
export function checkSame(place: string, what: string, stored: unknown, own: unknown): void {
  const [was, is] = [stored, own].map((value) => JSON.stringify(value));
  if (was !== is) throw new InputError(`${place}: saved with ${what} ${was}, but this part has ${is}.`);
}

/** Assigns all of them, or none. `place` begins the message of a mismatch. */
export function loadWeights(
  variables: ReadonlyMap<string, tf.Variable>,
  stored: Weights,
  place: string,
): void {
  const names = [...variables.keys()];
  // Version 1 of a trained model lists its weights in this order, without names.
  const weights: Weights = Array.isArray(stored)
    ? Object.fromEntries(stored.map((weight, index) => [names[index] ?? index, weight]))
    : stored;
  checkSame(place, 'the weights', Object.keys(weights), names);
  for (const [name, { shape }] of variables) checkSame(place, `${name} of shape`, weights[name].shape, shape);
  for (const [name, variable] of variables)
    tf.tidy(() => variable.assign(tf.tensor(weights[name].values, variable.shape)));
}
