import type { Controls, TrainingData } from '@newsloom/core';
import { cached } from './cache';
import type { FeatureSettings } from './settings';

/** What a stage is run with. */
export interface FeatureControls extends Controls {
  threads: number;
}

/** The computing of one model's features. It sees no clicks. */
export class FeatureJob {
  /** What is done differently because of this data. */
  readonly notes: string[] = [];
  /** What the stages that the cache answered had taken, less the time to read them. */
  savedSeconds: number = 0;

  constructor(
    readonly data: Pick<TrainingData, 'catalogue' | 'fittable'>,
    readonly settings: FeatureSettings,
    readonly controls: FeatureControls,
    private readonly options: { seed: number; cacheFolder?: string },
  ) {}

  get seed(): number {
    return this.options.seed;
  }

  /** `inputs` must hold everything that the value depends on, apart from the seed, the threads and the `parts`. */
  async stage<Value>(
    name: string,
    parts: { isCacheable: boolean; choice: unknown }[],
    inputs: unknown,
    compute: () => Promise<Value>,
  ): Promise<Value> {
    const { seed, cacheFolder } = this.options;
    if (!cacheFolder || !parts.every(({ isCacheable }) => isCacheable)) return compute();
    const began = performance.now();
    const key = { inputs, parts: parts.map(({ choice }) => choice), seed, threads: this.controls.threads };
    const { value, seconds } = await cached(cacheFolder, name, key, compute);
    this.savedSeconds += seconds - (performance.now() - began) / 1000;
    return value;
  }
}
