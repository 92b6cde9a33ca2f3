import type { Recommender } from '@newsloom/core';
import type * as tf from '@tensorflow/tfjs-core';
import { liveOptions, LiveRecommender } from '../live/live-recommender';
import { trendingOptions, TrendingRecommender } from '../live/trending';
import { type Choice, type Kinds } from '@newsloom/features';
import { Model } from '../model';
import { PopularRecommender } from './popular';
import { RandomRecommender } from './random';
import { SEMANTIC_MODELS } from './semantic';
import { TfIdfRecommender } from './tf-idf';

export interface ModelInputs {
  tf: typeof tf;
  backend?: string;
  /** Builds another model with the same seed, for one that wraps it. */
  create(choice: Choice): Recommender;
}

/** The models that are no presets. */
export const MODELS: Kinds<ModelInputs, Recommender> = {
  'nrteh-live': {
    summary: "NRTEH's score, or another model's, ranked together with live clicks",
    options: liveOptions,
    build: ({ create, backend }, options) =>
      new LiveRecommender(new Model(create(options.content), options.content.name), { ...options, backend }),
  },
  trending: {
    summary: 'Recent clicks against expected clicks',
    options: trendingOptions,
    build: (_, options) => new TrendingRecommender(options),
  },
  'tf-idf': {
    summary: "The cosine of the candidate's title and the clicked titles",
    build: () => new TfIdfRecommender(),
  },
  popular: { summary: 'Clicks in the training part', build: () => new PopularRecommender() },
  random: { summary: 'Chance', build: (_, options) => new RandomRecommender(options) },
  ...SEMANTIC_MODELS,
};
