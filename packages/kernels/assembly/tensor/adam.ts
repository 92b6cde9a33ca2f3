import { element } from '../base/memory';
import { madd } from '../base/simd';

@unmanaged
export class AdamStep {
  weights: usize;
  gradient: usize;
  /** The point that the L2 term pulls the weights to, and twice that term's weight. */
  anchor: usize;
  pull: f32;
  /** The two running moments, which are updated in place. */
  mean: usize;
  meanSquare: usize;
  meanDecay: f32;
  squareDecay: f32;
  /** The learning rate, with the moments' bias corrected. */
  rate: f32;
  epsilon: f32;
  updated: usize;
}

/** Decaying moments would pass through the subnormal numbers, which are slow. */
// @inline
function flush(values: v128): v128 {
  return v128.andnot(values, f32x4.lt(f32x4.abs(values), f32x4.splat(1e-30)));
}

/** Works on groups of four elements; every allocation is padded to hold the last group. */
export function stepAdam(from: i32, to: i32, step: AdamStep): void {
  const pull = f32x4.splat(step.pull),
    rate = f32x4.splat(step.rate),
    epsilon = f32x4.splat(step.epsilon);
  const meanShare = f32x4.splat(1 - step.meanDecay),
    squareShare = f32x4.splat(1 - step.squareDecay);
  for (let index = 4 * from; index < 4 * to; index += 4) {
    const weights = v128.load(element(step.weights, index));
    const gradient = madd(
      pull,
      f32x4.sub(weights, v128.load(element(step.anchor, index))),
      v128.load(element(step.gradient, index)),
    );
    let mean = v128.load(element(step.mean, index));
    let meanSquare = v128.load(element(step.meanSquare, index));
    mean = flush(madd(meanShare, f32x4.sub(gradient, mean), mean));
    meanSquare = flush(madd(squareShare, f32x4.sub(f32x4.mul(gradient, gradient), meanSquare), meanSquare));
    v128.store(element(step.mean, index), mean);
    v128.store(element(step.meanSquare, index), meanSquare);
    const change = f32x4.div(f32x4.mul(rate, mean), f32x4.add(f32x4.sqrt(meanSquare), epsilon));
    v128.store(element(step.updated, index), f32x4.sub(weights, change));
  }
}
