import {
  distinctOf,
  explainFileError,
  InputError,
  type Articles,
  type Controls,
  type TrainingData,
} from '@newsloom/core';
import { threadCount } from '@newsloom/kernels';
import { accessSync } from 'node:fs';
import {
  hasEntityVectors,
  hasUsableGraph,
  computeFeatures,
  toFeatures,
  type FeatureParts,
  type Features,
  type Learned,
  FeatureJob,
  updateFeatures,
  featuresUsed,
  type FeatureName,
} from '@newsloom/features';
import type { ModelOptions } from '../model';
import { labelOf, SLOTS, type Registry } from '../parts/registry';
import { checkMemory } from './memory';
import { Network, NETWORK_SLOTS, type NetworkParts } from './network';
import type { NeuralSettings } from './settings';

/** A neural model before it meets data: its chosen parts, and what they need. */
export class ModelSpec {
  private readonly parts: FeatureParts & NetworkParts;
  readonly used: Set<FeatureName>;

  constructor(
    readonly settings: NeuralSettings,
    registry: Registry,
    readonly options: ModelOptions,
  ) {
    const { seed } = options;
    this.parts = {
      ...Object.fromEntries(SLOTS.map((slot) => [slot, registry.choose(slot, settings[slot], seed)])),
      wordEmbedder: registry.choose(
        'textEmbedder',
        registry.check('textEmbedder', { name: 'doc2vec' }),
        seed,
      ),
    } as FeatureParts & NetworkParts;
    this.used = new Set(NETWORK_SLOTS.flatMap((slot) => featuresUsed(this.parts[slot].kind, settings[slot])));
  }

  check(data: TrainingData): void {
    const { catalogue } = data;
    const { parts, settings, used } = this;
    for (const { path } of [settings.features.words, settings.textEmbedder, settings.graphEmbedder] as {
      path?: string;
    }[]) {
      try {
        if (path !== undefined) accessSync(path);
      } catch (error) {
        throw explainFileError(String(path), error);
      }
    }
    const needy = NETWORK_SLOTS.find((slot) => parts[slot].kind.needs === 'graph');
    if (needy && !hasUsableGraph(catalogue)) {
      const lack = catalogue.graph
        ? "no triple of this data's starts at a title's entity"
        : 'this data has none';
      throw new InputError(`The ${labelOf(needy)} ${settings[needy].name} needs a graph, and ${lack}.`);
    }
    if (
      settings.newsEncoder.name === 'entity-mean' &&
      used.size === 1 &&
      !hasEntityVectors(catalogue, parts.graphEmbedder)
    )
      throw new InputError(
        'The news encoder entity-mean needs entities with a graph or vectors, and this data has none.',
      );
    checkMemory(settings, used, data);
  }

  /** `seconds` is the cold time, also when the cache answered. */
  async features(
    data: TrainingData,
    controls: Controls,
  ): Promise<{ features: Features; learned: Learned; notes: string[]; seconds: number }> {
    const { catalogue, fittable, train } = data;
    if (fittable.length === 0)
      throw new InputError('No article is described and known by the end of the training period.');
    const began = performance.now();
    const job = new FeatureJob(
      { catalogue, fittable },
      this.settings.features,
      { ...controls, threads: threadCount(controls.threads) },
      this.options,
    );
    const learned = await computeFeatures(
      job,
      this.used,
      this.parts,
      Number(this.settings.userEncoder.hops ?? 0),
    );
    const features = toFeatures(
      { articles: catalogue.articles, fittable, readers: distinctOf(train.readers).distinct },
      learned.computed,
      this.used,
    );
    return {
      features,
      learned,
      notes: job.notes,
      seconds: (performance.now() - began) / 1000 + job.savedSeconds,
    };
  }

  update(
    learned: Learned,
    articles: Articles,
    rows: Int32Array,
    controls: Controls,
  ): Promise<Learned['computed']> {
    return updateFeatures(
      learned,
      articles,
      rows,
      { ...this.parts, settings: this.settings.features },
      controls,
    );
  }

  build(features: Features): Network {
    return new Network(features, this.parts, this.settings.training.historyLength);
  }
}
