import { selectRows, toVectors, type Vectors, type VectorsInput } from '@newsloom/core';
import { checkIndices, parseOptions, Part, seedOption, toTensor } from '@newsloom/layers';
import * as tf from '@tensorflow/tfjs-core';
import { z } from 'zod';
import { Categories, type CategoryInputs } from './categories';
import { entityMeans, type EntityInputs, type EntityMeans } from './entities';
import type { NewsEncoder } from './news-encoder';

export interface TopicEntityInputs extends EntityInputs, CategoryInputs {
  /** t: a vector for each article, such as its topic mixture. */
  topics: VectorsInput;
}

export const topicEntityOptions = z.strictObject({
  /** Adds a learned vector for each of an article's categories to t. */
  explicitTopics: z.boolean().default(true),
  seed: seedOption,
});

/** NRTEH's news encoder. Equation 8: r = t ⊕ k, where k is the mean of the title's entity vectors. */
export class TopicEntityEncoder extends Part<z.output<typeof topicEntityOptions>> implements NewsEncoder {
  readonly dimensions: number;
  readonly entityDimensions: number;
  private readonly topics: Vectors;
  private readonly entityMeans?: EntityMeans;
  private readonly categories?: Categories;

  constructor(inputs: TopicEntityInputs, options: z.input<typeof topicEntityOptions> = {}) {
    super('topic-entity', parseOptions('topic-entity', topicEntityOptions, options));
    const topics = toVectors(inputs.topics, 'topics');
    // A flat matrix is kept as it is, so that rows which are added to it later can be encoded.
    this.topics = (inputs.topics as Vectors).data === topics.data ? (inputs.topics as Vectors) : topics;
    this.entityMeans = entityMeans(inputs, topics.rows);
    // From zero, so that a category which training never meets adds nothing.
    if (this.options.explicitTopics)
      this.categories = Categories.of(this, inputs, topics.rows, topics.dimensions, 0);
    this.entityDimensions = this.entityMeans?.([]).dimensions ?? 0;
    this.dimensions = topics.dimensions + this.entityDimensions;
  }

  encode(articles: ArrayLike<number>): tf.Tensor2D {
    checkIndices('Article', articles, this.topics.rows);
    return tf.tidy(() => {
      // [articles, m]
      let t = toTensor(selectRows(this.topics, articles));
      if (this.categories) t = tf.add(t, this.categories.vectors(articles));
      // [articles, m + d]
      return this.entityMeans ? tf.concat([t, toTensor(this.entityMeans(articles))], 1) : t;
    });
  }
}
