import { InputError, Random, Stage, type Controls, type TrainingData } from '@newsloom/core';
import { meanAuc } from '@newsloom/metrics';
import * as tf from '@tensorflow/tfjs-core';
import type { Network } from './network';
import { informativeImpressions, sampleCandidates } from './sampling';
import { scoreRequests } from './scoring';
import type { TrainingSettings } from './settings';

/** Histories are sorted by length within this many batches. */
const BATCHES_PER_BUCKET = 8;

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

function batchesOf(
  network: Network,
  data: TrainingData,
  impressions: Int32Array,
  batchSize: number,
  random: Random,
): Int32Array[] {
  const order = random.shuffle(impressions.slice());
  const batches: Int32Array[] = [];
  for (let first = 0; first < order.length; first += batchSize) {
    if (batches.length % BATCHES_PER_BUCKET === 0)
      network.sortByHistory(data.train, order.subarray(first, first + BATCHES_PER_BUCKET * batchSize));
    batches.push(order.subarray(first, first + batchSize));
  }
  return random.shuffle(batches);
}

/** The one training loop. Leaves the weights of the best epoch, and gives the validation AUC before and after each. */
export async function train(
  network: Network,
  data: TrainingData,
  settings: TrainingSettings,
  seed: number,
  controls: Controls,
): Promise<number[]> {
  const { validation } = data;
  const { variables } = network;
  const impressions = informativeImpressions(data.train);
  if (impressions.length === 0)
    throw new InputError(
      'No training impression has both a click and a non-click, so there is nothing to learn from.',
    );
  const optimiser = tf.train.adam(settings.learningRate);
  const snapshot = (): tf.Tensor[] => variables.map((variable) => tf.clone(variable));
  const first = snapshot();
  let best = { epoch: 0, weights: snapshot() };

  const lossOn = (batch: Int32Array, random: Random): tf.Scalar => {
    const { logits, readers } = network.forward(
      data.train,
      batch,
      sampleCandidates(data.train, batch, settings.negatives, random),
    );
    const terms = [clickLoss(logits, settings), network.user.penalty?.(readers) ?? tf.scalar(0)];
    if (settings.l2 > 0)
      terms.push(
        ...variables.map((variable, index) =>
          tf.mul<tf.Scalar>(tf.sum(tf.square(tf.sub(variable, first[index]))), settings.l2),
        ),
      );
    return tf.addN(terms);
  };

  const curve: number[] = [];
  try {
    const epochs = variables.length > 0 ? settings.epochs : 0;
    for (let epoch = 0; epoch <= epochs && epoch <= best.epoch + settings.patience; epoch++) {
      const random = new Random(seed, epoch);
      const batches = epoch > 0 ? batchesOf(network, data, impressions, settings.batchSize, random) : [];
      const stage = new Stage(
        epoch > 0 ? `Epoch ${epoch}` : 'Validating',
        (epoch > 0 ? impressions.length : 0) + validation.ids.length,
        controls,
      );
      for (const batch of batches) {
        optimiser.minimize(() => lossOn(batch, random), false, variables);
        await stage.advance(batch.length);
      }
      const scores = await scoreRequests(network, validation, stage);
      if (!scores.every(Number.isFinite))
        throw new InputError(`Training diverged. Lower training.learningRate from ${settings.learningRate}.`);
      curve.push(meanAuc({ offsets: validation.candidates.offsets, labels: validation.labels, scores }));
      // Where validation has no AUC, the latest epoch stands.
      if (curve[epoch] <= curve[best.epoch]) continue;
      tf.dispose(best.weights);
      best = { epoch, weights: snapshot() };
    }
    variables.forEach((variable, index) => variable.assign(best.weights[index]));
    return curve;
  } finally {
    tf.dispose([first, best.weights]);
    optimiser.dispose();
  }
}
