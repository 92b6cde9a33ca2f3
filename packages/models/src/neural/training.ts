import {
  InputError,
  outcomesOf,
  Random,
  Stage,
  type Controls,
  type FitReport,
  type Impressions,
  type TrainingData,
} from '@newsloom/core';
import { Adam, type Mode } from '@newsloom/layers';
import { meanAuc } from '@newsloom/metrics';
import * as tf from '@tensorflow/tfjs-core';
import { ArticleVectors } from './article-vectors';
import type { Batch, Network } from './network';
import { informativeImpressions, sampleCandidates } from './sampling';
import { scoreRequests } from './scoring';
import type { TrainingSettings } from './training-settings';
import { assignWeights, copyWeights, WeightAverage } from './weight-average';

/** Histories are sorted by length within this many batches. */
const BATCHES_PER_BUCKET = 8;
/** An epoch is judged by its weights averaged over this many of its steps. */
const AVERAGED_STEPS = 12;
/** The L2 term is a prior, and the loss a mean, so more clicks must outweigh it. */
const CLICKS_FOR_FULL_L2 = 10_000;

/** `logits` has a click and then its negatives, over and over. */
export function clickLoss(
  logits: tf.Tensor1D,
  { loss, negatives }: Pick<TrainingSettings, 'loss' | 'negatives'>,
): tf.Scalar {
  const groups = tf.reshape(logits, [-1, 1 + negatives]);
  if (loss === 'softmax') return tf.neg(tf.mean<tf.Scalar>(tf.slice(tf.logSoftmax(groups), [0, 0], [-1, 1])));
  // −ln σ(x) = softplus(−x) for a click, and −ln(1 − σ(x)) = softplus(x) for a negative.
  return tf.mean(tf.softplus(tf.mul(groups, [-1, ...new Array<number>(negatives).fill(1)])));
}

export function batchLoss(
  network: Network,
  batch: Batch,
  settings: TrainingSettings,
  mode: Mode = { training: true },
): tf.Scalar {
  const { logits, readers } = network.forward(batch, mode);
  return tf.add(clickLoss(logits, settings), network.user.penalty?.(readers) ?? 0);
}

/** What the loop needs of whatever it trains. */
interface Learner {
  variables: tf.Variable[];
  /** Sorts in place, so that neighbours make a cheap batch. */
  sortByHistory?(requests: Impressions, chosen: Int32Array): unknown;
  /** Called once, with the impressions that will be learned from. */
  prepare?(impressions: Int32Array): void;
  loss(batch: Batch): tf.Scalar;
  scoreValidation(stage: Stage): Promise<Float32Array>;
}

type Curves = Pick<FitReport, 'validationCurve' | 'validationScores' | 'lossCurve'>;

export function batchesOf(
  learner: Pick<Learner, 'sortByHistory'>,
  data: Pick<TrainingData, 'train'>,
  impressions: Int32Array,
  batchSize: number,
  random: Random,
): Int32Array[] {
  const order = random.shuffle(impressions.slice());
  const batches: Int32Array[] = [];
  for (let first = 0; first < order.length; first += batchSize) {
    if (batches.length % BATCHES_PER_BUCKET === 0)
      learner.sortByHistory?.(data.train, order.subarray(first, first + BATCHES_PER_BUCKET * batchSize));
    batches.push(order.subarray(first, first + batchSize));
  }
  return random.shuffle(batches);
}

/** The one training loop. Leaves the weights of the best epoch. The validation curve begins before the first. */
export async function train(
  learner: Learner,
  data: Pick<TrainingData, 'train' | 'validation'>,
  settings: Omit<TrainingSettings, 'historyLength' | 'rescale'>,
  seed: number,
  controls: Controls,
): Promise<Curves> {
  const { validation } = data;
  const { variables } = learner;
  const impressions = informativeImpressions(data.train);
  if (impressions.length === 0)
    throw new InputError(
      'No training impression has both a click and a non-click, so there is nothing to learn from.',
    );
  learner.prepare?.(impressions);
  const clicks = data.train.labels.reduce((sum, label) => sum + label, 0);
  const optimiser = new Adam(variables, {
    ...settings,
    l2: settings.l2 * Math.min(1, CLICKS_FOR_FULL_L2 / clicks),
  });
  const average = new WeightAverage(variables);
  const curve: number[] = [];
  const lossCurve: number[] = [];
  let best = { epoch: 0, weights: [] as tf.Tensor[], scores: undefined as Float32Array | undefined };

  const learn = async (random: Random, stage: Stage): Promise<void> => {
    const batches = batchesOf(learner, data, impressions, settings.batchSize, random);
    let loss = 0;
    for (const [step, batch] of batches.entries()) {
      const candidates = sampleCandidates(data.train, batch, settings.negatives, random);
      loss += optimiser.minimise(() => learner.loss({ requests: data.train, chosen: batch, candidates }));
      if ((batches.length - 1 - step) % Math.ceil(batches.length / AVERAGED_STEPS) === 0) average.record();
      await stage.advance(batch.length);
    }
    lossCurve.push(loss / batches.length);
  };

  const validate = async (epoch: number, stage: Stage): Promise<void> => {
    const scores = await learner.scoreValidation(stage);
    if (!scores.every(Number.isFinite))
      throw new InputError(`Training diverged. Lower training.learningRate from ${settings.learningRate}.`);
    curve.push(meanAuc(outcomesOf(validation, scores)));
    // Where validation has no AUC, the latest epoch stands.
    if (epoch > 0 && curve[epoch] <= curve[best.epoch]) return;
    tf.dispose(best.weights);
    best = { epoch, weights: copyWeights(variables), scores };
  };

  try {
    await validate(0, new Stage('Validating', validation.ids.length, controls));
    for (
      let epoch = 1;
      variables.length > 0 && epoch <= settings.epochs && epoch <= best.epoch + settings.patience;
      epoch++
    ) {
      const stage = new Stage(`Epoch ${epoch}`, impressions.length + validation.ids.length, controls);
      await learn(new Random(seed, epoch), stage);
      await average.apply(() => validate(epoch, stage));
    }
    assignWeights(variables, best.weights);
    return { validationCurve: curve, validationScores: best.scores, lossCurve };
  } finally {
    tf.dispose(best.weights);
    average.dispose();
    optimiser.dispose();
  }
}

export function trainNetwork(
  network: Network,
  data: TrainingData,
  settings: TrainingSettings,
  seed: number,
  controls: Controls,
): Promise<Curves> {
  const learner: Learner = {
    variables: network.variables,
    sortByHistory: (requests, chosen) => network.sortByHistory(requests, chosen),
    prepare: (impressions) => settings.rescale && network.rescale(data.train, impressions),
    loss: (batch) => batchLoss(network, batch, settings),
    scoreValidation: (stage) =>
      scoreRequests(
        network,
        new ArticleVectors(network, data.catalogue.articles.ids.length),
        data.validation,
        controls,
        stage,
      ),
  };
  return train(learner, data, settings, seed, controls);
}
