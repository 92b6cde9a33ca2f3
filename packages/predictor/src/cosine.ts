import { parseOptions, Part, seedOption } from '@newsloom/layers';
import * as tf from '@tensorflow/tfjs-core';
import { z } from 'zod';
import { checkPairs, type Predictor } from './predictor';

/** Keeps the gradient finite for a zero vector, which scores 0. */
const LEAST_SQUARED_LENGTH = 1e-6;

export const cosineOptions = z.strictObject({
  /** The first value of γ, which is learned. */
  scale: z.number().positive().default(5),
  seed: seedOption,
});

/** γ · cos(u, r) */
export class CosinePredictor extends Part<z.output<typeof cosineOptions>> implements Predictor {
  private readonly scale: tf.Variable;

  constructor(options: z.input<typeof cosineOptions> = {}) {
    super('cosine', parseOptions('cosine', cosineOptions, options));
    this.scale = this.addWeight('scale', [], this.options.scale);
  }

  score(users: tf.Tensor2D, articles: tf.Tensor2D): tf.Tensor1D {
    checkPairs(users, articles);
    return tf.tidy(() => {
      const [userLength, articleLength] = [users, articles].map((vectors) =>
        tf.sqrt(tf.add(tf.sum(tf.square(vectors), 1), LEAST_SQUARED_LENGTH)),
      );
      return tf.mul<tf.Tensor1D>(
        tf.div(tf.sum(tf.mul(users, articles), 1), tf.mul(userLength, articleLength)),
        this.scale,
      );
    });
  }
}
