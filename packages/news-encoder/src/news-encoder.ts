import type { Mode, Trainable } from '@newsloom/layers';
import type * as tf from '@tensorflow/tfjs-core';

/**
 * Articles to vectors. An encoder is built on a catalogue, and knows an article by its row there. Ours keep the
 * `Lists` and `Vectors` that they are given, so they can encode rows that are added to those later.
 */
export interface NewsEncoder extends Trainable {
  readonly dimensions: number;
  /** How many of the last dimensions lie in the space of the entity vectors. Default 0. */
  readonly entityDimensions?: number;
  /** [articles, dimensions] */
  encode(articles: ArrayLike<number>, mode?: Mode): tf.Tensor2D;
}
