import { InputError, type Lists } from '@newsloom/core';
import type { Mode, Trainable } from '@newsloom/layers';
import * as tf from '@tensorflow/tfjs-core';

/** The readers and articles behind the pairs, for a predictor that reads more than their vectors. */
export interface Pairs extends Mode {
  /** Each reader's clicks, as rows of the catalogue. */
  histories?: Lists;
  /** Each reader's candidates, likewise. Its values are the pairs, in order. */
  candidates?: Lists;
}

/** A reader's and an article's vectors to a click logit. Its sigmoid is the click probability. */
export interface Predictor extends Trainable {
  /** [pairs], from two [pairs, dimensions] tensors whose rows correspond. */
  score(users: tf.Tensor2D, articles: tf.Tensor2D, pairs?: Pairs): tf.Tensor1D;
}

export function checkPairs(users: tf.Tensor2D, articles: tf.Tensor2D, dimensions?: number): void {
  if (users.shape.length !== 2 || String(users.shape) !== String(articles.shape)) {
    throw new InputError(
      `Expected a user vector for each article vector, found the shapes [${users.shape}] and [${articles.shape}].`,
    );
  }
  if (dimensions !== undefined && users.shape[1] !== dimensions)
    throw new InputError(`Expected vectors of ${dimensions} dimensions, found ${users.shape[1]}.`);
}

/** [rows] */
export function rowDots(left: tf.Tensor2D, right: tf.Tensor2D): tf.Tensor1D {
  return tf.sum(tf.mul(left, right), 1);
}
