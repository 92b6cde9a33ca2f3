import { InputError } from '@newsloom/core';
import type { Trainable } from '@newsloom/layers';
import type * as tf from '@tensorflow/tfjs-core';

/** A reader's and an article's vectors to a click logit. Its sigmoid is the click probability. */
export interface Predictor extends Trainable {
  /** [pairs], from two [pairs, dimensions] tensors whose rows correspond. */
  score(users: tf.Tensor2D, articles: tf.Tensor2D): tf.Tensor1D;
}

export function checkPairs(users: tf.Tensor2D, articles: tf.Tensor2D): void {
  if (users.shape.length !== 2 || String(users.shape) !== String(articles.shape)) {
    throw new InputError(
      `Expected a user vector for each article vector, found the shapes [${users.shape}] and [${articles.shape}].`,
    );
  }
}
