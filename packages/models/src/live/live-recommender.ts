import {
  InputError,
  type Articles,
  type Catalogue,
  type Controls,
  type Feedback,
  type FitReport,
  type Recommender,
  type Requests,
  type Topics,
  type TrainingData,
} from '@newsloom/core';
import { layersOption, loadWeights, rateOption, weightsOf, type Weights } from '@newsloom/layers';
import { z } from 'zod';
import { Activity, type ActivitySnapshot } from '../activity/activity';
import { delayOption } from '../activity/delayed-feedback';
import { checkTimes, fitted, type Model, type ModelOptions } from '../model';
import { valuesOf } from '../neural/article-vectors';
import { onBackend } from '../neural/backend';
import { trainingSettings } from '../neural/training-settings';
import { clickLoss, train } from '../neural/training';
import { addContent } from './content-signals';
import { examplesOf } from './examples';
import { fitScaler, inputsOf, Ranker, type Scaler } from './ranker';
import { liveSignals, withObservedClicks } from './signals';

const { negatives, batchSize, learningRate, l2, epochs, patience } = trainingSettings.shape;

/** Any model that is not live itself: a name, or its settings with a `name`. */
export const contentOption = z
  .union([z.string(), z.looseObject({ name: z.string().optional() })])
  .default('nrteh');

export const liveOptions = z.strictObject({
  content: contentOption,
  delaySeconds: delayOption,
  layers: layersOption.default([64, 32]),
  dropout: rateOption.default(0.2),
  negatives: negatives.unwrap().default(8),
  batchSize,
  learningRate: learningRate.unwrap().default(0.002),
  l2: l2.unwrap().default(0.0003),
  epochs: epochs.unwrap().default(20),
  patience: patience.unwrap().default(4),
});

interface Snapshot {
  content: never;
  signals: ActivitySnapshot;
  standard: Scaler;
  weights: Weights;
}

/** Ranks by a content model's score together with live feedback. */
export class LiveRecommender implements Recommender {
  readonly delaySeconds: number;
  private state?: { activity: Activity; scaler: Scaler; ranker: Ranker };

  constructor(
    readonly content: Model,
    private readonly options: z.output<typeof liveOptions> & ModelOptions,
  ) {
    if (content.live) throw new InputError('content must be a model that is not live itself.');
    this.delaySeconds = options.delaySeconds;
  }

  get activity(): Activity {
    return fitted(this.state).activity;
  }

  get topics(): Topics | undefined {
    return this.content.traits.topics;
  }

  async check(data: TrainingData): Promise<void> {
    checkTimes(data.train);
    await this.content.check(data);
  }

  /** The activity starts empty afterwards, and `observe` fills it. */
  async fit(data: TrainingData, controls: Controls = {}): Promise<FitReport> {
    const { content, options } = this;
    await this.check(data);
    const { featureSeconds, fitSeconds, notes, fitted } = await content.fit(data, controls);
    const began = performance.now();
    const [learning, validating] = await examplesOf(data, content, this.delaySeconds, controls);
    const scaler = fitScaler(learning.signals);
    const [inputs, checks] = [learning, validating].map(({ signals, log }) =>
      inputsOf(signals, log.candidates, scaler),
    );
    const settings = { ...options, loss: 'softmax' as const };
    const { validationCurve, lossCurve } = await onBackend(options.backend, controls, () => {
      const ranker = this.start(data.catalogue.articles, scaler);
      return train(
        {
          variables: ranker.variables,
          loss: ({ candidates }) => clickLoss(ranker.logits(inputs, candidates.values, true), settings),
          scoreValidation: async () => valuesOf(() => ranker.logits(checks)),
        },
        { train: learning.log, validation: validating.log },
        settings,
        options.seed,
        controls,
      );
    });
    return {
      featureSeconds,
      fitSeconds: fitSeconds + (performance.now() - began) / 1000,
      notes,
      fitted,
      validationCurve,
      lossCurve,
    };
  }

  observe(feedback: Feedback): void {
    this.activity.observe(feedback);
  }

  forget(reader: number): void {
    this.activity.forget(reader);
    this.content.forget(reader);
  }

  async score(given: Requests, controls: Controls = {}): Promise<Float32Array> {
    const { scaler, ranker } = fitted(this.state);
    if (given.candidates.values.length === 0) return new Float32Array();
    const requests = withObservedClicks(given, this.activity);
    const signals = liveSignals(requests, this.activity);
    await addContent(signals, this.content, requests, controls);
    const inputs = inputsOf(signals, requests.candidates, scaler);
    return onBackend(this.options.backend, controls, () => valuesOf(() => ranker.logits(inputs)));
  }

  async snapshot(controls?: Controls): Promise<Snapshot> {
    const { scaler, ranker } = fitted(this.state);
    const content = await this.content.snapshot(controls);
    return {
      content,
      signals: this.activity.snapshot(),
      standard: scaler,
      weights: weightsOf(ranker.weights),
    };
  }

  async restore(
    { content, signals, standard, weights }: Snapshot,
    catalogue: Catalogue,
    controls: Controls = {},
  ): Promise<void> {
    await this.content.restore(content, catalogue, controls);
    await onBackend(this.options.backend, controls, () =>
      loadWeights(this.start(catalogue.articles, standard).weights, weights, 'The ranker'),
    );
    this.activity.restore(signals);
  }

  async update(catalogue: Catalogue, rows: Int32Array, controls?: Controls): Promise<void> {
    await this.content.update(catalogue, rows, controls);
    this.activity.update(catalogue.articles, rows);
  }

  dispose(): void {
    this.content.dispose();
    this.state?.ranker.dispose();
    this.state = undefined;
  }

  private start(articles: Articles, scaler: Scaler): Ranker {
    const { seed, layers, dropout } = this.options;
    this.state?.ranker.dispose();
    const activity = new Activity(articles, this.options);
    this.state = { activity, scaler, ranker: new Ranker('ranker', { seed, layers, dropout }) };
    return this.state.ranker;
  }
}
