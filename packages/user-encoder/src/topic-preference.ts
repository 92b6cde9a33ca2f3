import { Lstm, weightedSum, type AnyPart, type Padded } from '@newsloom/layers';
import * as tf from '@tensorflow/tfjs-core';

/** NRTEH's section 5.2.1: self-attention over the topic vectors of a reader's clicks. */
export class TopicPreference {
  private readonly lstm?: Lstm;
  /** W_Q and W_K. */
  private readonly projections?: tf.Variable<tf.Rank.R2>[];

  constructor(part: AnyPart, dimensions: number, { attention, lstm }: { attention: boolean; lstm: boolean }) {
    if (lstm) this.lstm = new Lstm(part, 'lstm', dimensions, dimensions);
    if (attention)
      this.projections = ['query', 'key'].map((name) => part.addWeight(name, [dimensions, dimensions]));
  }

  /** p, [readers, m], from the topic vectors [articles, m]. */
  apply(topics: tf.Tensor2D, clicks: Padded): tf.Tensor2D {
    // [readers, S, m]. The LSTM's output is added, which keeps Y in the space of the candidates.
    const clicked = clicks.gather(topics);
    const Y = this.lstm ? tf.add<tf.Tensor3D>(clicked, this.lstm.apply(topics, clicks)) : clicked;
    if (!this.projections) return weightedSum(clicks.shares(), Y);

    // Equations 9 and 10: Q = ReLU(Y·W_Q), K = ReLU(Y·W_K). Without the LSTM, once for each distinct article.
    const [Q, K] = this.projections.map((W) =>
      this.lstm ? tf.relu(tf.matMul(Y, W)) : clicks.gather(tf.relu(tf.matMul<tf.Tensor2D>(topics, W))),
    );
    // Equation 11: P = softmax(Q·Kᵀ / √m). [readers, S, S]
    const P = tf.softmax(
      tf.add(tf.mul(tf.matMul(Q, K, false, true), topics.shape[1] ** -0.5), clicks.exclusions()),
    );
    // Equations 12 and 13: p = mean(P·Y), computed as mean(P)·Y.
    return weightedSum(tf.matMul(clicks.shares(), P), Y);
  }
}
