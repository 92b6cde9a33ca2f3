import { checkInteger, IdIndex, listCount, toLists, zeroVectors } from '@newsloom/core';
import { Gru, parseOptions, Part, seedOption, sumRows, Table } from '@newsloom/layers';
import * as tf from '@tensorflow/tfjs-core';
import { z } from 'zod';
import { checkReaders, type ArticleSpace, type Readers, type UserEncoder } from './user-encoder';

export interface GruInputs extends ArticleSpace {
  /** The numbers of the readers who get a long-term vector. For any other, it is zero. */
  readers?: Iterable<number>;
}

export const gruOptions = z.strictObject({
  /** The long-term vector is the GRU's first state (`ini`), or is joined to its last, each with half the dimensions (`con`). */
  longTerm: z.enum(['ini', 'con']).default('ini'),
  /** The chance that training hides a reader's long-term vector, so that the model also works for new readers. */
  masking: z.number().min(0).max(1).default(0.5),
  /** The GRU starts as a running mean over about this many clicks. */
  memory: z.number().min(2).default(30),
  seed: seedOption,
});

/** LSTUR's user encoder (An et al., 2019): a GRU over the clicks for the short term, and a vector for each reader for the long. */
export class GruEncoder extends Part<z.output<typeof gruOptions>> implements UserEncoder {
  readonly dimensions: number;
  private readonly inputs: number;
  private readonly units: number;
  private readonly gru: Gru;
  private readonly known: IdIndex<number>;
  private readonly longTerm: Table;

  constructor({ dimensions, readers }: GruInputs, options: z.input<typeof gruOptions> = {}) {
    super('gru', parseOptions('gru', gruOptions, options));
    this.inputs = checkInteger('dimensions', dimensions);
    const isJoined = this.options.longTerm === 'con';
    const longDimensions = isJoined ? Math.max(1, dimensions >> 1) : dimensions;
    this.units = isJoined ? Math.max(1, dimensions - longDimensions) : dimensions;
    this.dimensions = isJoined ? longDimensions + this.units : dimensions;
    this.gru = new Gru(this, 'gru', dimensions, this.units, this.options.memory);
    this.known = new IdIndex(readers);
    this.longTerm = new Table(
      this,
      'readers',
      zeroVectors(this.known.size, longDimensions),
      this.known.size > 0,
    );
  }

  encode(readers: Readers): tf.Tensor2D {
    const { histories } = checkReaders(readers, this.inputs);
    const count = listCount(histories);
    const readerRows = Array.from({ length: count }, (_, reader) => {
      const row = this.known.indexOf(readers.ids?.[reader] ?? -1);
      const isMasked = readers.training && this.random.next() < this.options.masking;
      return row < 0 || isMasked ? [] : [row];
    });
    return tf.tidy(() => {
      const { rows, lists } = this.longTerm.select(toLists(readerRows));
      const long = sumRows(rows, lists);
      if (this.options.longTerm === 'ini') return this.gru.apply(readers.vectors, histories, long);
      return tf.concat([long, this.gru.apply(readers.vectors, histories, tf.zeros([count, this.units]))], 1);
    });
  }
}
