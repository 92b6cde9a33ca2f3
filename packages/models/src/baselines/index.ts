import type { Recommender } from '@newsloom/core';
import type * as tf from '@tensorflow/tfjs-core';
import { BoostedRecommender } from '../boosted/boosted';
import { BoostedLiveRecommender } from '../boosted/boosted-live';
import { boostedLiveOptions, boostedOptions } from '../boosted/options';
import { liveOptions, LiveRecommender } from '../live/live-recommender';
import { MostClickedRecommender, trendingOptions, TrendingRecommender } from '../live/trending';
import { type Choice, type Kinds } from '@newsloom/features';
import { Model } from '../model';
import { contentBasedOptions, ContentBasedRecommender } from './content-based';
import { PopularRecommender } from './popular';
import { RandomRecommender } from './random';
import { SEMANTIC_MODELS } from './semantic';
import { TfIdfRecommender } from './tf-idf';

export interface ModelInputs {
  tf: typeof tf;
  backend?: string;
  cacheFolder?: string;
  /** Builds another model with the same seed, for one that wraps it. */
  create(choice: Choice): Recommender;
}

/** The models that are no presets. */
export const MODELS: Kinds<ModelInputs, Recommender> = {
  'boosted-live': {
    summary: "Boosted trees on a content model's score, the text, and live clicks",
    options: boostedLiveOptions,
    build: ({ create }, options) =>
      new BoostedLiveRecommender(new Model(create(options.content), options.content.name), options),
  },
  boosted: {
    summary: 'The same, with nothing from after training',
    options: boostedOptions,
    build: ({ create }, options) =>
      new BoostedRecommender(new Model(create(options.content), options.content.name), options),
  },
  'nrteh-live': {
    summary: "NRTEH's score, or another model's, ranked together with live clicks",
    options: liveOptions,
    build: ({ create, backend }, options) =>
      new LiveRecommender(new Model(create(options.content), options.content.name), { ...options, backend }),
  },
  'content-based': {
    summary: 'Similar text, recent clicks and age, by a formula that needs no log',
    options: contentBasedOptions,
    build: ({ cacheFolder }, options) => new ContentBasedRecommender(options, cacheFolder),
  },
  trending: {
    summary: 'Recent clicks against expected clicks',
    options: trendingOptions,
    build: (_, options) => new TrendingRecommender(options),
  },
  'most-clicked': {
    summary: 'Recent clicks, with older ones counting less',
    options: trendingOptions,
    build: (_, options) => new MostClickedRecommender(options),
  },
  'tf-idf': {
    summary: "The cosine of the candidate's title and the clicked titles",
    build: () => new TfIdfRecommender(),
  },
  popular: { summary: 'Clicks in the training part', build: () => new PopularRecommender() },
  random: { summary: 'Chance', build: (_, options) => new RandomRecommender(options) },
  ...SEMANTIC_MODELS,
};
