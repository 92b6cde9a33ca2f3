import { checkInteger } from '@newsloom/core';
import { Padded, parseOptions, Part, seedOption, weightedSum } from '@newsloom/layers';
import * as tf from '@tensorflow/tfjs-core';
import { z } from 'zod';
import { checkReaders, type Readers, type UserEncoder } from './user-encoder';

export const meanOptions = z.strictObject({ seed: seedOption });

/** The mean of the clicked articles' vectors; zero for an empty history. */
export class MeanEncoder extends Part<z.output<typeof meanOptions>> implements UserEncoder {
  readonly dimensions: number;

  constructor({ dimensions }: { dimensions: number }, options: z.input<typeof meanOptions> = {}) {
    super('mean', parseOptions('mean', meanOptions, options));
    this.dimensions = checkInteger('dimensions', dimensions);
  }

  encode(readers: Readers): tf.Tensor2D {
    const clicks = new Padded(checkReaders(readers, this.dimensions).histories);
    return tf.tidy(() => weightedSum(clicks.shares(), clicks.gather(readers.vectors)));
  }
}
