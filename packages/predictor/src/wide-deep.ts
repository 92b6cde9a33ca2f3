import { listCount, ListsBuilder, zeroVectors } from '@newsloom/core';
import { Mlp, parseOptions, Part, seedOption, Table } from '@newsloom/layers';
import * as tf from '@tensorflow/tfjs-core';
import { z } from 'zod';
import { Fields, fieldShape, sumWords, type FieldInputs, type WordField } from './fields';
import { mlpShape } from './mlp';
import type { Pairs, Predictor } from './predictor';

export const wideDeepOptions = z.strictObject({
  ...fieldShape,
  wordScale: fieldShape.wordScale.default(0.5),
  ...mlpShape,
  /** The first weight of each cross of a word, and of each cross of a dimension. */
  wordCrosses: z.number().default(3),
  vectorCrosses: z.number().default(0.5),
  seed: seedOption,
});

/** For each pair, the words that both sides have, with the product of their weights. */
function crossed(user: WordField, article: WordField, wordCount: number): WordField {
  const shared = new ListsBuilder();
  const products: number[] = [];
  const profile = new Float32Array(wordCount);
  for (let reader = 0, pair = 0; reader < listCount(user); reader++) {
    const [from, to] = user.offsets.subarray(reader, reader + 2);
    for (let index = from; index < to; index++) profile[user.values[index]] = user.weights[index];
    for (; user.rowOfPair?.[pair] === reader; pair++) {
      for (let index = article.offsets[pair]; index < article.offsets[pair + 1]; index++) {
        if (profile[article.values[index]] === 0) continue;
        shared.push(article.values[index]);
        products.push(profile[article.values[index]] * article.weights[index]);
      }
      shared.endList();
    }
    for (let index = from; index < to; index++) profile[user.values[index]] = 0;
  }
  return { ...shared.build(), weights: Float32Array.from(products) };
}

/**
 * Wide & Deep (Cheng et al., 2016): wᵀ·(x ⊕ φ(x)) + b, plus a network over x's embedded words and its vectors.
 * The cross products φ pair each feature of the reader with the same feature of the article.
 */
export class WideDeepPredictor extends Part<z.output<typeof wideDeepOptions>> implements Predictor {
  private readonly fields: Fields;
  private readonly vectorCrosses: tf.Variable<tf.Rank.R1>;
  private readonly wordCrosses?: Table;
  private readonly network: Mlp;

  constructor(inputs: FieldInputs, options: z.input<typeof wideDeepOptions> = {}) {
    super('wide-deep', parseOptions('wide-deep', wideDeepOptions, options));
    const { dimensions, wordCount } = (this.fields = new Fields(this, inputs, this.options));
    this.vectorCrosses = this.addWeight('vectorCrosses', [dimensions], this.options.vectorCrosses);
    if (wordCount > 0) {
      const first = zeroVectors(wordCount, 1);
      first.data.fill(this.options.wordCrosses);
      this.wordCrosses = new Table(this, 'wordCrosses', first);
    }
    this.network = new Mlp(
      this,
      'network',
      2 * (dimensions + (wordCount > 0 ? this.options.factors : 0)),
      this.options,
    );
  }

  score(users: tf.Tensor2D, articles: tf.Tensor2D, pairs: Pairs = {}): tf.Tensor1D {
    const { fields, wordCrosses } = this;
    const x = fields.read(users, articles, pairs);
    return tf.tidy(() => {
      let wide = tf.add(fields.linear(x), tf.sum(tf.mul(tf.mul(users, articles), this.vectorCrosses), 1));
      if (wordCrosses && x[0].words && x[1].words) {
        const crosses = crossed(x[0].words, x[1].words, fields.wordCount);
        wide = tf.add(wide, tf.sum(sumWords(wordCrosses.select(crosses), crosses), 1));
      }
      const embedded = x.flatMap(({ vectors, words }, side) =>
        words && fields.wordFactors
          ? [sumWords(fields.wordFactors[side].select(words), words), vectors]
          : [vectors],
      );
      return tf.add(wide, this.network.apply(tf.concat(embedded, 1), pairs.training));
    });
  }
}
