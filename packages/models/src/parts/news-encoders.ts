import {
  CnnAttentionEncoder,
  cnnAttentionOptions,
  EntityMeanEncoder,
  entityMeanOptions,
  KcnnEncoder,
  kcnnOptions,
  MultiViewEncoder,
  multiViewOptions,
  SelfAttentionEncoder,
  selfAttentionOptions,
  TopicEntityEncoder,
  topicEntityOptions,
  TrigramEncoder,
  trigramOptions,
  type NewsEncoder,
} from '@newsloom/news-encoder';
import { z } from 'zod';
import type { Kinds } from '@newsloom/features';
import type { Features } from './inputs';

export const NEWS_ENCODERS: Kinds<Features, NewsEncoder> = {
  'topic-entity': {
    summary: "NRTEH's: the topic mixture, and the mean entity vector",
    options: topicEntityOptions.extend({ entities: z.boolean().default(true) }),
    uses: ['topics', 'knowledge'],
    build: ({ articles, topics, knowledge }, { entities, ...options }) =>
      new TopicEntityEncoder(
        { topics, categories: articles.categories, ...(entities && knowledge) },
        options,
      ),
  },
  'cnn-attention': {
    summary: "LSTUR's: a CNN with attention over the title, and category vectors",
    options: cnnAttentionOptions,
    uses: ['words'],
    build: ({ articles, words }, options) =>
      new CnnAttentionEncoder({ ...words, categories: articles.categories }, options),
  },
  'self-attention': {
    summary: "NRMS's: multi-head self-attention over the title",
    options: selfAttentionOptions,
    uses: ['words'],
    build: ({ words }, options) => new SelfAttentionEncoder(words, options),
  },
  'multi-view': {
    summary: "NAML's: attention over the title, abstract, category and subcategory",
    options: multiViewOptions,
    uses: ['words'],
    build: ({ articles, words }, options) =>
      new MultiViewEncoder({ ...words, categories: articles.categories }, options),
  },
  kcnn: {
    summary: "DKN's: a CNN over aligned words, entities and their contexts",
    options: kcnnOptions,
    uses: ['words', 'knowledge', 'mentions'],
    build: ({ words, mentions }, options) => new KcnnEncoder({ ...words, ...mentions }, options),
  },
  'entity-mean': {
    summary: "RippleNet's: the mean entity vector",
    options: entityMeanOptions,
    uses: ({ words }) => (words ? ['knowledge', 'words'] : ['knowledge']),
    build: (features, options) =>
      new EntityMeanEncoder(
        { ...features.knowledge, ...(options.words && features.words), fittable: features.fittable },
        options,
      ),
  },
  trigram: {
    summary: "DSSM's: a linear layer on the title's letter trigrams",
    options: trigramOptions,
    uses: ['words'],
    build: ({ articles, words: { names, wordVectors } }, options) =>
      new TrigramEncoder({ texts: articles.titles, words: names, wordVectors }, options),
  },
};
