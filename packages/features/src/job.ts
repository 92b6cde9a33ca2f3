import type { Clusterer, Controls, Reducer, TrainingData } from '@newsloom/core';
import { cached } from './cache';
import type { GraphEmbedder } from './graph-embedders';
import type { Chosen, FeatureName, Kind } from './kind';
import type { FeatureSettings } from './settings';
import type { TextEmbedder } from './text-embedder';

/** How one model's features are made. */
export interface FeatureSpec {
  textEmbedder: Chosen<TextEmbedder>;
  reducer: Chosen<Kind<object, Reducer>>;
  clusterer: Chosen<Kind<object, Clusterer>>;
  graphEmbedder: Chosen<GraphEmbedder>;
  settings: FeatureSettings;
  /** How far any part goes in the graph. */
  hops: number;
  seed: number;
  cacheFolder?: string;
}

/** One fitting of features. It sees no clicks. */
export class FeatureJob {
  /** What is done differently because of this data. */
  readonly notes: string[] = [];
  /** What the stages that the cache answered had taken, less the time to read them. */
  savedSeconds: number = 0;
  /** The features that are being computed. */
  wanted: readonly FeatureName[] = [];

  constructor(
    readonly data: Pick<TrainingData, 'catalogue' | 'fittable'>,
    readonly spec: FeatureSpec,
    readonly controls: Controls & { threads: number },
  ) {}

  /** Computes a value, or reads it from the cache. With the seed, the threads and `parts`, `inputs` must decide the value. */
  async stage<Value>(
    name: string,
    parts: Chosen[],
    inputs: unknown,
    compute: () => Promise<Value>,
  ): Promise<Value> {
    // The key cannot name a user's code or a file's content.
    if (parts.some(({ isBuiltIn, choice }) => !isBuiltIn || choice.path !== undefined)) return compute();
    const key = {
      inputs,
      parts: parts.map(({ choice }) => choice),
      seed: this.spec.seed,
      threads: this.controls.threads,
    };
    return this.cached(name, key, compute);
  }

  /** The same for a value that `inputs` alone decide. */
  async cached<Value>(name: string, inputs: unknown, compute: () => Promise<Value>): Promise<Value> {
    const { cacheFolder } = this.spec;
    if (!cacheFolder) return compute();
    const began = performance.now();
    const { value, seconds } = await cached(cacheFolder, name, inputs, compute);
    this.savedSeconds += seconds - (performance.now() - began) / 1000;
    return value;
  }
}
