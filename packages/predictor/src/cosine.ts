import { parseOptions, Part, seedOption } from '@newsloom/layers';
import * as tf from '@tensorflow/tfjs-core';
import { z } from 'zod';
import { checkPairs, rowDots, type Predictor } from './predictor';

/** Keeps the gradient finite for a zero vector, which scores 0. */
const MIN_SQUARED_LENGTH = 1e-6;

/** The first value of γ, which is learned. */
export const cosineShape = { scale: z.number().positive().default(5) };
export const cosineOptions = z.strictObject({ ...cosineShape, seed: seedOption });

/** [rows] */
export function cosines(left: tf.Tensor2D, right: tf.Tensor2D): tf.Tensor1D {
  const [leftLength, rightLength] = [left, right].map((vectors) =>
    tf.sqrt(tf.add(rowDots(vectors, vectors), MIN_SQUARED_LENGTH)),
  );
  return tf.div(rowDots(left, right), tf.mul(leftLength, rightLength));
}

/** γ · cos(u, r) */
export class CosinePredictor extends Part<z.output<typeof cosineOptions>> implements Predictor {
  private readonly scale: tf.Variable;

  constructor(options: z.input<typeof cosineOptions> = {}) {
    super('cosine', parseOptions('cosine', cosineOptions, options));
    this.scale = this.addWeight('scale', [], this.options.scale);
  }

  score(users: tf.Tensor2D, articles: tf.Tensor2D): tf.Tensor1D {
    checkPairs(users, articles);
    return tf.tidy(() => tf.mul(cosines(users, articles), this.scale));
  }
}
