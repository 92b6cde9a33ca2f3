import type { Clusterer, Controls, Reducer, TrainingData } from '@newsloom/core';
import { cached } from './cache';
import type { GraphEmbedder } from './graph-embedders';
import type { Chosen, Kind } from './kind';
import type { FeatureSettings } from './settings';
import type { TextEmbedder } from './text-embedders';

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
    const { seed, cacheFolder } = this.spec;
    // The key cannot name a user's code or a file's content.
    if (!cacheFolder || parts.some(({ isBuiltIn, choice }) => !isBuiltIn || choice.path !== undefined))
      return compute();
    const began = performance.now();
    const key = { inputs, parts: parts.map(({ choice }) => choice), seed, threads: this.controls.threads };
    const { value, seconds } = await cached(cacheFolder, name, key, compute);
    this.savedSeconds += seconds - (performance.now() - began) / 1000;
    return value;
  }
}
