import {
  InputError,
  listCount,
  meanRows,
  owners,
  selectLists,
  toLists,
  toVectors,
  type Lists,
  type Vectors,
  type VectorsInput,
} from '@newsloom/core';
import { checkIndices, frozenRows, gatherRows, parseOptions, Part, seedOption } from '@newsloom/layers';
import * as tf from '@tensorflow/tfjs-core';
import { z } from 'zod';
import type { NewsEncoder } from './news-encoder';

type ListsInput = Lists | readonly ArrayLike<number>[];

export interface TopicEntityInputs {
  /** t: a vector for each article, such as its topic mixture. */
  topics: VectorsInput;
  /** For each article, its entities as rows of `entityVectors`. */
  entities?: ListsInput;
  entityVectors?: VectorsInput;
  /** For each article, its explicit topics, such as a category and a subcategory, numbered from 0. */
  categories?: ListsInput;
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
  private readonly entityMeans?: Vectors;
  private readonly explicit?: { categories: Lists; table: tf.Variable<tf.Rank.R2> };

  constructor(inputs: TopicEntityInputs, options: z.input<typeof topicEntityOptions> = {}) {
    super('topic-entity', parseOptions('topic-entity', topicEntityOptions, options));
    this.topics = toVectors(inputs.topics, 'topics');
    if (!inputs.entities !== !inputs.entityVectors)
      throw new InputError('Give both entities and entityVectors, or neither.');
    if (inputs.entities && inputs.entityVectors) {
      const entityVectors = toVectors(inputs.entityVectors, 'entityVectors');
      this.entityMeans = meanRows(
        entityVectors,
        this.checkLists('entities', inputs.entities, entityVectors.rows),
      );
    }
    const categories = inputs.categories && this.checkLists('categories', inputs.categories, Infinity);
    if (this.options.explicitTopics && categories?.values.length) {
      const count = categories.values.reduce((most, category) => Math.max(most, category)) + 1;
      // From zero, so that a category which training never meets adds nothing.
      this.explicit = { categories, table: this.addWeight('categories', [count, this.topics.dimensions], 0) };
    }
    this.entityDimensions = this.entityMeans?.dimensions ?? 0;
    this.dimensions = this.topics.dimensions + this.entityDimensions;
  }

  encode(articles: ArrayLike<number>): tf.Tensor2D {
    checkIndices('Article', articles, this.topics.rows);
    return tf.tidy(() => {
      // [articles, m]
      let t = frozenRows(this.topics, articles);
      if (this.explicit) {
        const { offsets, values } = selectLists(this.explicit.categories, Int32Array.from(articles));
        const articleOf = tf.tensor1d(owners(offsets), 'int32');
        t = tf.add(
          t,
          tf.unsortedSegmentSum(
            gatherRows<tf.Tensor2D>(this.explicit.table, values),
            articleOf,
            articles.length,
          ),
        );
      }
      // [articles, m + d]
      return this.entityMeans ? tf.concat([t, frozenRows(this.entityMeans, articles)], 1) : t;
    });
  }

  private checkLists(what: string, input: ListsInput, limit: number): Lists {
    const lists = toLists(input);
    if (listCount(lists) !== this.topics.rows)
      throw new InputError(
        `There are ${listCount(lists)} lists of ${what} for ${this.topics.rows} articles.`,
      );
    checkIndices(`In ${what},`, lists.values, limit);
    return lists;
  }
}
