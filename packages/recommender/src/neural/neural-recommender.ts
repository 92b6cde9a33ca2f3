import {
  InputError,
  listCount,
  Stage,
  type Controls,
  type FitReport,
  type Recommender,
  type Requests,
  type TrainingData,
} from '@newsloom/core';
import { threadCount } from '@newsloom/kernels';
import { SIMD, useSimdBackend } from '@newsloom/tfjs-backend';
import * as tf from '@tensorflow/tfjs-core';
import type { FeatureJob } from '../features/context';
import { entityFeatures } from '../features/entities';
import { topicVectors } from '../features/topics';
import { fitted, type ModelOptions } from '../model';
import { Network } from './network';
import { scoreRequests } from './scoring';
import type { NeuralSettings } from './settings';
import { train } from './training';

/** A news encoder, a user encoder and a predictor, trained together. */
export class NeuralRecommender implements Recommender {
  private network?: Network;

  constructor(
    readonly settings: NeuralSettings,
    private readonly options: ModelOptions,
  ) {}

  async fit(data: TrainingData, controls: Controls = {}): Promise<FitReport> {
    const { settings } = this;
    const { seed, cacheFolder } = this.options;
    if (data.fittable.length === 0)
      throw new InputError('No article is described and known by the end of the training period.');
    const job: FeatureJob = {
      context: { ...controls, seed, threads: threadCount(controls.threads) },
      cacheFolder,
      notes: [],
      seconds: 0,
    };
    const topics = await topicVectors(data, settings.features, job);
    const knowledge = await entityFeatures(
      data,
      Number(settings.userEncoder.hops ?? 0),
      settings.features,
      job,
    );

    const began = performance.now();
    this.dispose();
    const validationCurve = await this.onBackend(controls, async () => {
      const network = new Network({ articles: data.catalogue.articles, topics, knowledge }, settings, seed);
      try {
        const curve = await train(network, data, settings.training, seed, controls);
        this.network = network;
        return curve;
      } finally {
        if (!this.network) network.dispose();
      }
    });
    return {
      featureSeconds: job.seconds,
      fitSeconds: (performance.now() - began) / 1000,
      notes: job.notes,
      validationCurve,
    };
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
    const { backend = SIMD } = this.options;
    const previous = tf.getBackend();
    await (backend === SIMD ? useSimdBackend(controls) : tf.setBackend(backend));
    try {
      return await work();
    } finally {
      if (previous) await tf.setBackend(previous);
    }
  }
}
