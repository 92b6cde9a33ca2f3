import { listCount, selectRows, zeroVectors, type Lists, type Vectors } from '@newsloom/core';
import { Dense, Mlp, Part, toTensor } from '@newsloom/layers';
import * as tf from '@tensorflow/tfjs-core';
import { SIGNAL_NAMES } from './signals';

const SIGNALS = SIGNAL_NAMES.length;
/** Each signal as it is, less its mean over the request's candidates, and less its maximum there. */
const INPUTS = 3 * SIGNALS;
/** Standardised signals are cut off here, so that times unlike any in training cannot throw the ranker far. */
const LIMIT = 5;

/** What brings each signal to mean 0 and spread 1. */
export interface Scaler {
  means: Float32Array;
  factors: Float32Array;
}

export function fitScaler({ rows, data }: Vectors): Scaler {
  const [sums, squares] = [new Float64Array(SIGNALS), new Float64Array(SIGNALS)];
  data.forEach((value, at) => {
    sums[at % SIGNALS] += value / rows;
    squares[at % SIGNALS] += value ** 2 / rows;
  });
  // A signal that never varied in training says nothing.
  const factors = squares.map((square, at) =>
    square - sums[at] ** 2 > 1e-9 * square ? (square - sums[at] ** 2) ** -0.5 : 0,
  );
  return { means: Float32Array.from(sums), factors: Float32Array.from(factors) };
}

/** [candidates, INPUTS] */
export function inputsOf(
  { rows, data }: Vectors,
  { offsets, values }: Lists,
  { means, factors }: Scaler,
): Vectors {
  const inputs = zeroVectors(rows, INPUTS);
  const target = inputs.data;
  for (let request = 0; request < listCount({ offsets, values }); request++) {
    const [from, to] = [offsets[request], offsets[request + 1]];
    for (let signal = 0; signal < SIGNALS; signal++) {
      let sum = 0;
      let most = -Infinity;
      for (let row = from; row < to; row++) {
        const value = Math.max(
          -LIMIT,
          Math.min(LIMIT, (data[row * SIGNALS + signal] - means[signal]) * factors[signal]),
        );
        target[row * INPUTS + signal] = value;
        sum += value;
        if (value > most) most = value;
      }
      for (let at = from * INPUTS + signal; at < to * INPUTS; at += INPUTS) {
        target[at + SIGNALS] = target[at] - sum / (to - from);
        target[at + 2 * SIGNALS] = target[at] - most;
      }
    }
  }
  return inputs;
}

/** A linear model plus a small network, on a candidate's signals. */
export class Ranker extends Part<{ seed: number; layers: number[]; dropout: number }> {
  private readonly linear: Dense = new Dense(this, 'linear', INPUTS, 1, 0);
  private readonly network: Mlp = new Mlp(this, 'network', INPUTS, this.options);

  logits(inputs: Vectors, rows?: Int32Array, training?: boolean): tf.Tensor1D {
    const x = toTensor(rows ? selectRows(inputs, rows) : inputs);
    return tf.add(tf.reshape(this.linear.apply(x), [x.shape[0]]), this.network.apply(x, training));
  }
}
