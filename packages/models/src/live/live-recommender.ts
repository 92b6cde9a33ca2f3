import {
  InputError,
  type Catalogue,
  type Controls,
  type Feedback,
  type FitReport,
  type Recommender,
  type Requests,
  type Topics,
  type TrainingData,
} from '@newsloom/core';
import { layersOption, rateOption } from '@newsloom/layers';
import { z } from 'zod';
import { fitted, type ModelOptions } from '../model';
import { valuesOf } from '../neural/article-vectors';
import { onBackend } from '../neural/backend';
import { trainingSettings } from '../neural/training-settings';
import { clickLoss, train } from '../neural/training';
import { loadWeights, weightsOf, type Weights } from '../neural/weights';
import { addContent } from './content-signals';
import { delayOption } from './delayed-feedback';
import { examplesOf } from './examples';
import { inputsOf, Ranker, standardOf, type Standard } from './ranker';
import { checkTimes } from './replay';
import { Signals, type SignalsSnapshot } from './signals';

const { negatives, batchSize, learningRate, l2, epochs, patience } = trainingSettings.shape;

export const liveOptions = z.strictObject({
  /** Any model that is not live itself: a name, or its settings with a `name`. */
  content: z.union([z.string(), z.looseObject({ name: z.string().optional() })]).default('nrteh'),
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
  signals: SignalsSnapshot;
  standard: Standard;
  weights: Weights;
}

/** Ranks by a content model's score together with live feedback. */
export class LiveRecommender implements Recommender {
  readonly delaySeconds: number;
  private state?: { signals: Signals; standard: Standard; ranker: Ranker };

  constructor(
    readonly content: Recommender,
    private readonly options: z.output<typeof liveOptions> & ModelOptions,
  ) {
    if (content.observe) throw new InputError('content must be a model that is not live itself.');
    this.delaySeconds = options.delaySeconds;
  }

  get topics(): Topics | undefined {
    return this.content.topics;
  }

  async check(data: TrainingData): Promise<void> {
    checkTimes(data.train);
    await this.content.check?.(data);
  }

  /** The signals start empty afterwards, and `observe` fills them. */
  async fit(data: TrainingData, controls: Controls = {}): Promise<FitReport> {
    const { content, options } = this;
    await this.check(data);
    const started = performance.now();
    const report: Partial<FitReport> = (await content.fit(data, controls)) ?? {};
    const began = performance.now();
    const [learning, validating] = await examplesOf(data, content, this.delaySeconds, controls);
    const standard = standardOf(learning.signals);
    const [inputs, checks] = [learning, validating].map(({ signals, log }) =>
      inputsOf(signals, log.candidates, standard),
    );
    const settings = { ...options, loss: 'softmax' as const };
    const { validationCurve, lossCurve } = await onBackend(options.backend, controls, () => {
      const ranker = this.start(new Signals(data.catalogue.articles), standard);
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
    const { featureSeconds = 0, fitSeconds = (began - started) / 1000, notes = [], fitted } = report;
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
    fitted(this.state).signals.observe(feedback);
  }

  forget(reader: number): void {
    fitted(this.state).signals.forget(reader);
  }

  async score(given: Requests, controls: Controls = {}): Promise<Float32Array> {
    const { signals, standard, ranker } = fitted(this.state);
    if (given.candidates.values.length === 0) return new Float32Array();
    const requests = { ...given, histories: signals.histories(given) };
    const table = signals.of(requests);
    await addContent(table, this.content, requests, controls);
    const inputs = inputsOf(table, requests.candidates, standard);
    return onBackend(this.options.backend, controls, () => valuesOf(() => ranker.logits(inputs)));
  }

  async snapshot(controls?: Controls): Promise<Snapshot> {
    const { signals, standard, ranker } = fitted(this.state);
    const content = (await this.content.snapshot?.(controls)) as never;
    return { content, signals: signals.snapshot(), standard, weights: weightsOf(ranker.variables) };
  }

  async restore(snapshot: Snapshot, catalogue: Catalogue, controls: Controls = {}): Promise<void> {
    await this.content.restore?.(snapshot.content, catalogue, controls);
    const signals = new Signals(catalogue.articles);
    signals.restore(snapshot.signals);
    await onBackend(this.options.backend, controls, () =>
      loadWeights(this.start(signals, snapshot.standard).variables, snapshot.weights),
    );
  }

  async update(catalogue: Catalogue, rows: Int32Array, controls?: Controls): Promise<void> {
    await this.content.update?.(catalogue, rows, controls);
    fitted(this.state).signals.articles = catalogue.articles;
  }

  dispose(): void {
    this.content.dispose?.();
    this.state?.ranker.dispose();
    this.state = undefined;
  }

  private start(signals: Signals, standard: Standard): Ranker {
    const { seed, layers, dropout } = this.options;
    this.state?.ranker.dispose();
    this.state = { signals, standard, ranker: new Ranker('ranker', { seed, layers, dropout }) };
    return this.state.ranker;
  }
}
