import {
  listCount,
  Stage,
  type Controls,
  type FitReport,
  type Recommender,
  type Requests,
  type Topics,
  type TrainingData,
} from '@newsloom/core';
import { SIMD, useSimdBackend } from '@newsloom/tfjs-backend';
import * as tf from '@tensorflow/tfjs-core';
import { fitted } from '../model';
import type { Blueprint } from './blueprint';
import type { Network } from './network';
import { scoreRequests } from './scoring';
import { train } from './training';

/** A news encoder, a user encoder and a predictor, trained together. */
export class NeuralRecommender implements Recommender {
  topics?: Topics;
  private network?: Network;

  constructor(private readonly blueprint: Blueprint) {}

  check({ catalogue }: TrainingData): void {
    this.blueprint.check(catalogue);
  }

  async fit(data: TrainingData, controls: Controls = {}): Promise<FitReport> {
    const { blueprint } = this;
    this.check(data);
    const { features, notes, seconds } = await blueprint.features(data, controls);
    const began = performance.now();
    this.dispose();
    const curves = await this.onBackend(controls, async () => {
      const network = blueprint.build(features);
      try {
        const curves = await train(
          network,
          data,
          blueprint.settings.training,
          blueprint.options.seed,
          controls,
        );
        this.network = network;
        this.topics = features.topicModel && { ...features.topicModel, vectors: features.topics };
        return curves;
      } finally {
        if (!this.network) network.dispose();
      }
    });
    return { featureSeconds: seconds, fitSeconds: (performance.now() - began) / 1000, notes, ...curves };
  }

  async score(requests: Requests, controls: Controls = {}): Promise<Float32Array> {
    const network = fitted(this.network);
    return this.onBackend(controls, () =>
      scoreRequests(network, requests, new Stage('Scoring', listCount(requests.candidates), controls)),
    );
  }

  dispose(): void {
    this.network?.dispose();
    this.network = undefined;
  }

  /** Leaves the caller's backend as it was. */
  private async onBackend<Result>(controls: Controls, work: () => Promise<Result>): Promise<Result> {
    const { backend = SIMD } = this.blueprint.options;
    const previous = tf.getBackend();
    await (backend === SIMD ? useSimdBackend(controls) : tf.setBackend(backend));
    try {
      return await work();
    } finally {
      if (previous) await tf.setBackend(previous);
    }
  }
}
