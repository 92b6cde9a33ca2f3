import type { Clusterer, Reducer } from '@newsloom/core';
import { topicClusterer, umapJsReducer, umapReducer } from '@newsloom/topic-cluster';
import { z } from 'zod';
import type { Kinds } from './kind';

export const REDUCERS: Kinds<object, Reducer> = {
  umap: {
    summary: 'Our UMAP',
    options: z.object({
      dimensions: z.int().min(1).max(64).default(5),
      neighbours: z.int().min(2).max(200).default(15),
      minDistance: z.number().min(0).max(1).optional(),
      epochs: z.int().min(1).optional(),
    }),
    build: (_, options) => umapReducer(options),
  },
  'umap-js': { summary: 'The umap-js library, which is far slower', build: umapJsReducer },
};

/** By default a topic has both. Were there ever more topics, weighing each article against each would take quadratic time. */
const [MIN_SIZE, MIN_SHARE] = [15, 1 / 5000];

export const CLUSTERERS: Kinds<object, Clusterer> = {
  hdbscan: {
    summary: 'Our HDBSCAN',
    options: z.object({ minClusterSize: z.int().min(2).optional(), minSamples: z.int().min(1).optional() }),
    build:
      (_, { minClusterSize, minSamples = minClusterSize ?? MIN_SIZE }) =>
      (points, controls) =>
        topicClusterer(minClusterSize ?? Math.max(MIN_SIZE, Math.floor(MIN_SHARE * points.rows)), minSamples)(
          points,
          controls,
        ),
  },
};
