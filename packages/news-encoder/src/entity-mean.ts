import {
  evenSample,
  InputError,
  listCount,
  meanRows,
  range,
  selectLists,
  toLists,
  toVectors,
  zeroVectors,
  type Lists,
  type Vectors,
} from '@newsloom/core';
import { averageRows, parseOptions, Part, seedOption, toTensor, type Mode } from '@newsloom/layers';
import * as tf from '@tensorflow/tfjs-core';
import { z } from 'zod';
import { entityMeans, type EntityInputs, type EntityMeans } from './entities';
import type { NewsEncoder } from './news-encoder';
import { Words, wordShape, type WordInputs } from './words';

export const entityMeanOptions = z.strictObject({
  /** Adds the title's mean word vector through a learned matrix, as RippleNet does for news. */
  words: z.boolean().default(false),
  /** How long that term starts out, beside the entities' mean. */
  wordShare: z.number().min(0).default(3),
  ...wordShape,
  seed: seedOption,
});

export interface EntityMeanInputs extends EntityInputs, Partial<WordInputs> {
  /** The articles that the words' matrix may start from. Default: all. */
  fittable?: Int32Array;
}

const SAMPLED_ARTICLES = 8192;
/** Without entities, their mean is zero, and a model goes by its words. */
const NO_ENTITIES: EntityMeans = (articles) => zeroVectors(articles.length, 50);

/** [word dimensions, d]: Σ w·kᵀ over a sample of articles, which takes a title's mean word w towards its mean entity k. */
function covariance(
  titles: Lists,
  wordVectors: Vectors,
  means: EntityMeans,
  articles: Int32Array = range(listCount(titles)),
  share: number,
): Float32Array {
  const sample = evenSample(articles, SAMPLED_ARTICLES);
  const matrix = tf.tidy(() => {
    const [w, k] = [meanRows(wordVectors, selectLists(titles, sample)), means(sample)].map(toTensor);
    const sum = tf.matMul(w, k, true);
    const [wanted, found] = [k, tf.matMul(w, sum)].map(
      (rows) => tf.sum(tf.square(rows)).arraySync() as number,
    );
    return tf.mul(sum, found > 0 ? share * Math.sqrt(wanted / found) : 0);
  });
  const values = matrix.dataSync<'float32'>();
  matrix.dispose();
  return values;
}

/** The mean of the title's entity vectors; zero where it has none. */
export class EntityMeanEncoder extends Part<z.output<typeof entityMeanOptions>> implements NewsEncoder {
  readonly dimensions: number;
  readonly entityDimensions: number;
  private readonly means: EntityMeans;
  private readonly text?: { words: Words; projection: tf.Variable<tf.Rank.R2> };

  constructor(inputs: EntityMeanInputs, options: z.input<typeof entityMeanOptions> = {}) {
    super('entity-mean', parseOptions('entity-mean', entityMeanOptions, options));
    const means = entityMeans(inputs, listCount(toLists(inputs.entities ?? []))) ?? NO_ENTITIES;
    this.means = means;
    this.dimensions = this.entityDimensions = means([]).dimensions;
    if (!this.options.words) return;
    const { titles, wordVectors } = inputs;
    if (!titles || !wordVectors) throw new InputError('The option words needs titles and wordVectors.');
    const words = new Words(this, { titles, wordVectors }, this.options);
    const first = covariance(
      words.titles,
      toVectors(wordVectors, 'wordVectors'),
      means,
      inputs.fittable,
      this.options.wordShare,
    );
    this.text = {
      words,
      projection: this.addWeight('projection', [words.table.dimensions, this.dimensions], first),
    };
  }

  encode(articles: ArrayLike<number>, mode: Mode = {}): tf.Tensor2D {
    return tf.tidy(() => {
      const k = toTensor(this.means(articles));
      if (!this.text) return k;
      const { rows, lists } = this.text.words.read(articles, mode);
      return tf.add(k, tf.matMul(averageRows(rows, lists), this.text.projection));
    });
  }
}
