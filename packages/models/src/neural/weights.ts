import { InputError } from '@newsloom/core';
import * as tf from '@tensorflow/tfjs-core';

export type Weights = { shape: number[]; values: Float32Array }[];

export function weightsOf(variables: tf.Variable[]): Weights {
  return variables.map((variable) => ({ shape: variable.shape, values: variable.dataSync<'float32'>() }));
}

export function loadWeights(variables: tf.Variable[], weights: Weights): void {
  const [own, stored] = [variables, weights].map((all) => JSON.stringify(all.map(({ shape }) => shape)));
  if (own !== stored)
    throw new InputError(`The model's weights have the shapes ${stored}, but its parts now have ${own}.`);
  variables.forEach((variable, at) =>
    tf.tidy(() => variable.assign(tf.tensor(weights[at].values, variable.shape))),
  );
}
