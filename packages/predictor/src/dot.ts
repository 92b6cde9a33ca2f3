import { parseOptions, Part, seedOption } from '@newsloom/layers';
import * as tf from '@tensorflow/tfjs-core';
import { z } from 'zod';
import { checkPairs, type Predictor } from './predictor';

export const dotOptions = z.strictObject({ seed: seedOption });

/** NRTEH's equation 18: ŷ = σ(uᵀ·r). */
export class DotPredictor extends Part<z.output<typeof dotOptions>> implements Predictor {
  constructor(options: z.input<typeof dotOptions> = {}) {
    super('dot', parseOptions('dot', dotOptions, options));
  }

  score(users: tf.Tensor2D, articles: tf.Tensor2D): tf.Tensor1D {
    checkPairs(users, articles);
    return tf.tidy(() => tf.sum<tf.Tensor1D>(tf.mul(users, articles), 1));
  }
}
