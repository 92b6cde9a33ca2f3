import { checkChoice, type Articles, type Vectors } from '@newsloom/core';
import { parseOptions } from '@newsloom/layers';
import { TopicEntityEncoder, topicEntityOptions, type NewsEncoder } from '@newsloom/news-encoder';
import {
  cosineOptions,
  CosinePredictor,
  dotOptions,
  DotPredictor,
  type Predictor,
} from '@newsloom/predictor';
import {
  MeanEncoder,
  meanOptions,
  TopicPropagationEncoder,
  topicPropagationOptions,
  type UserEncoder,
} from '@newsloom/user-encoder';
import type { z } from 'zod';
import type { EntityFeatures } from '../features/entities';

/** What the parts are built from. */
export interface Features {
  articles: Articles;
  topics: Vectors;
  knowledge?: EntityFeatures;
}

export interface PartKind<Inputs, Built> {
  options: z.ZodObject;
  build(inputs: Inputs, options: object): Built;
}

export const NEWS_ENCODERS = {
  'topic-entity': {
    options: topicEntityOptions,
    build: ({ articles, topics, knowledge }, options) =>
      new TopicEntityEncoder({ topics, categories: articles.categories, ...knowledge }, options),
  },
} satisfies Record<string, PartKind<Features, NewsEncoder>>;

export const USER_ENCODERS = {
  'topic-propagation': {
    options: topicPropagationOptions,
    build: ({ news: { dimensions, entityDimensions }, knowledge }, options) =>
      new TopicPropagationEncoder(
        {
          dimensions,
          entityDimensions,
          knowledge: knowledge?.graph && { ...knowledge, graph: knowledge.graph },
        },
        options,
      ),
  },
  mean: { options: meanOptions, build: ({ news }, options) => new MeanEncoder(news, options) },
} satisfies Record<string, PartKind<Features & { news: NewsEncoder }, UserEncoder>>;

export const PREDICTORS = {
  dot: { options: dotOptions, build: (_, options) => new DotPredictor(options) },
  cosine: { options: cosineOptions, build: (_, options) => new CosinePredictor(options) },
} satisfies Record<string, PartKind<{ news: NewsEncoder }, Predictor>>;

export const SLOTS = { newsEncoder: NEWS_ENCODERS, userEncoder: USER_ENCODERS, predictor: PREDICTORS };

export type Slot = keyof typeof SLOTS;

/** A part's name, and its options. */
export type PartChoice<Name extends string = string> = { name: Name } & Record<string, unknown>;

export function checkPart(slot: Slot, { name, ...given }: PartChoice): PartChoice {
  const kinds: Record<string, { options: z.ZodObject }> = SLOTS[slot];
  const label = slot.replace('Encoder', ' encoder');
  return {
    name,
    ...parseOptions(
      slot,
      kinds[checkChoice(label, name, Object.keys(kinds))].options.omit({ seed: true }),
      given,
    ),
  };
}

export function buildPart<Inputs, Built>(
  kinds: Record<string, PartKind<Inputs, Built>>,
  { name, ...options }: PartChoice,
  inputs: Inputs,
  seed: number,
): Built {
  return kinds[name].build(inputs, { ...options, seed });
}
