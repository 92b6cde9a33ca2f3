import * as tf from '@tensorflow/tfjs-core';

export function copyWeights(variables: tf.Variable[]): tf.Tensor[] {
  return variables.map((variable) => tf.clone(variable));
}

export function assignWeights(variables: tf.Variable[], weights: tf.Tensor[]): void {
  variables.forEach((variable, index) => variable.assign(weights[index]));
}

/** The mean of the weights at several steps (Izmailov et al., 2018), which is far less noisy than the last of them. */
export class WeightAverage {
  private means: tf.Tensor[] = [];
  private count: number = 0;

  constructor(private readonly variables: tf.Variable[]) {}

  record(): void {
    const share = 1 / ++this.count;
    const { means } = this;
    this.means =
      share === 1
        ? copyWeights(this.variables)
        : tf.tidy(() =>
            means.map((mean, index) => tf.add(mean, tf.mul(tf.sub(this.variables[index], mean), share))),
          );
    tf.dispose(means);
  }

  /** Runs `work` with the means in place of the weights, and starts a new average. */
  async apply<Result>(work: () => Promise<Result>): Promise<Result> {
    const latest = copyWeights(this.variables);
    try {
      if (this.count > 0) assignWeights(this.variables, this.means);
      return await work();
    } finally {
      assignWeights(this.variables, latest);
      tf.dispose(latest);
      this.dispose();
    }
  }

  dispose(): void {
    tf.dispose(this.means);
    [this.means, this.count] = [[], 0];
  }
}
