import { explainFileError, InputError, type Controls, type TrainingData } from '@newsloom/core';
import {
  FeatureJob,
  featuresUsed,
  fitFeatures,
  hasEntityVectors,
  hasUsableGraph,
  labelOf,
  type FeatureName,
  type FeatureSpec,
  type FittedFeatures,
} from '@newsloom/features';
import { threadCount } from '@newsloom/kernels';
import { accessSync } from 'node:fs';
import type { ModelOptions } from '../model';
import type { Features } from '../parts/inputs';
import type { Registry } from '../parts/registry';
import { NETWORK_SLOTS, SLOTS } from '../parts/slots';
import { checkMemory } from './memory';
import { Network, type NetworkParts } from './network';
import type { NeuralSettings } from './settings';

/** A neural model before it meets data: its chosen parts, and what they need. */
export class ModelSpec {
  readonly parts: FeatureSpec & NetworkParts;
  readonly used: Set<FeatureName>;

  constructor(
    readonly settings: NeuralSettings,
    registry: Registry,
    readonly options: ModelOptions,
  ) {
    const { seed } = options;
    this.parts = {
      ...Object.fromEntries(SLOTS.map((slot) => [slot, registry.choose(slot, settings[slot], seed)])),
      settings: settings.features,
      hops: Number(settings.userEncoder.hops ?? 0),
      ...options,
    } as ModelSpec['parts'];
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
  async fitFeatures(
    { catalogue, fittable }: TrainingData,
    controls: Controls,
  ): Promise<{ features: FittedFeatures; notes: string[]; seconds: number }> {
    if (fittable.length === 0)
      throw new InputError('No article is described and known by the end of the training period.');
    const began = performance.now();
    const job = new FeatureJob({ catalogue, fittable }, this.parts, {
      ...controls,
      threads: threadCount(controls.threads),
    });
    const features = await fitFeatures(job, this.used);
    return { features, notes: job.notes, seconds: (performance.now() - began) / 1000 + job.savedSeconds };
  }

  build(features: Features): Network {
    return new Network(features, this.parts, this.settings.training.historyLength);
  }
}
