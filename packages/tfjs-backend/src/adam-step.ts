import * as tf from '@tensorflow/tfjs-core';
import type { SimdBackend } from './backend';
import { SIMD } from './register';
import { ELEMENTS_PER_CHUNK } from './walker';

export interface AdamState {
  weights: tf.Variable;
  /** The point that the L2 term pulls the weights to. */
  anchor: tf.Tensor;
  /** Nothing else may share the moments' values: this backend overwrites them. */
  mean: tf.Variable;
  meanSquare: tf.Variable;
}

export type AdamFactors = Record<'pull' | 'meanDecay' | 'squareDecay' | 'rate' | 'epsilon', number>;

function fused(
  { weights, anchor, mean, meanSquare }: AdamState,
  gradient: tf.Tensor,
  factors: AdamFactors,
): tf.Tensor {
  const backend = tf.backend() as SimdBackend;
  const { workspace } = backend;
  const updated = backend.allocate(weights.shape, 'float32');
  const step = workspace.struct('AdamStep', {
    ...factors,
    weights: backend.valuesOf(weights),
    gradient: backend.valuesOf(gradient),
    anchor: backend.valuesOf(anchor),
    mean: backend.valuesOf(mean),
    meanSquare: backend.valuesOf(meanSquare),
    updated: updated.values,
  });
  workspace.run('stepAdam', { count: Math.ceil(weights.size / 4), grain: ELEMENTS_PER_CHUNK / 4 }, step);
  workspace.free(step);
  return tf.engine().makeTensorFromTensorInfo(updated, backend);
}

function composed(
  { weights, anchor, mean, meanSquare }: AdamState,
  given: tf.Tensor,
  factors: AdamFactors,
): tf.Tensor {
  const gradient = tf.add(given, tf.mul(tf.sub(weights, anchor), factors.pull));
  mean.assign(tf.add(mean, tf.mul(tf.sub(gradient, mean), 1 - factors.meanDecay)));
  meanSquare.assign(
    tf.add(meanSquare, tf.mul(tf.sub(tf.square(gradient), meanSquare), 1 - factors.squareDecay)),
  );
  return tf.sub(weights, tf.div(tf.mul(mean, factors.rate), tf.add(tf.sqrt(meanSquare), factors.epsilon)));
}

/** One Adam update, on any backend. On this one it is a single pass over memory instead of fifteen. */
export function adamStep(state: AdamState, gradient: tf.Tensor, factors: AdamFactors): void {
  tf.tidy(() =>
    state.weights.assign((tf.getBackend() === SIMD ? fused : composed)(state, gradient, factors)),
  );
}
