import type { Trainable } from '@newsloom/layers';
import type * as tf from '@tensorflow/tfjs-core';

/** Articles to vectors. An encoder is built on a catalogue, and knows an article by its row there. */
export interface NewsEncoder extends Trainable {
  readonly dimensions: number;
  /** How many of the last dimensions lie in the space of the entity vectors. */
  readonly entityDimensions: number;
  /** [articles, dimensions] */
  encode(articles: ArrayLike<number>): tf.Tensor2D;
}
