import { adamStep, type AdamState } from '@newsloom/tfjs-backend';
import * as tf from '@tensorflow/tfjs-core';

const DECAYS = { meanDecay: 0.9, squareDecay: 0.999 };
const EPSILON = 1e-8;

/** Adam (Kingma and Ba, 2015), on the loss plus l2 · Σ (w − w₀)², where w₀ is a weight's first value. */
export class Adam {
  private readonly states: AdamState[];
  private steps: number = 0;

  constructor(
    private readonly variables: tf.Variable[],
    private readonly settings: { learningRate: number; l2: number },
  ) {
    const zeros = (like: tf.Tensor): tf.Variable => tf.tidy(() => tf.variable(tf.zerosLike(like), false));
    this.states = variables.map((weights) => ({
      weights,
      anchor: tf.clone(weights),
      mean: zeros(weights),
      meanSquare: zeros(weights),
    }));
  }

  minimise(loss: () => tf.Scalar): void {
    this.steps++;
    const correction = Math.sqrt(1 - DECAYS.squareDecay ** this.steps) / (1 - DECAYS.meanDecay ** this.steps);
    const factors = {
      ...DECAYS,
      epsilon: EPSILON,
      rate: this.settings.learningRate * correction,
      pull: 2 * this.settings.l2,
    };
    tf.tidy(() => {
      const { grads } = tf.variableGrads(loss, this.variables);
      for (const state of this.states)
        if (grads[state.weights.name]) adamStep(state, grads[state.weights.name], factors);
    });
  }

  dispose(): void {
    for (const { anchor, mean, meanSquare } of this.states) tf.dispose([anchor, mean, meanSquare]);
  }
}
