// Each loss reads distances (the true entity's first, then the negatives') and writes ∂loss/∂distance.

import { element, f32At, setAt } from '../base/memory';
import { exp, sigmoid, splatSum } from '../base/simd';

export enum Loss {
  Margin,
  Softmax,
  SelfAdversarial,
}

/** The mean over negatives of max(0, margin + d₀ − dᵢ). */
// @inline
export function marginLoss(distances: usize, negatives: i32, margin: f32, slopes: usize): f32 {
  const share: f32 = 1 / <f32>negatives;
  let loss: f32 = 0;
  let slope: f32 = 0;
  for (let candidate = 1; candidate <= negatives; candidate++) {
    const violation = max<f32>(0, margin + f32At(distances, 0) - f32At(distances, candidate));
    const active = violation > 0 ? share : 0;
    setAt<f32>(slopes, candidate, -active);
    loss += violation * share;
    slope += active;
  }
  setAt<f32>(slopes, 0, slope);
  return loss;
}

/** out = −softmax(−sharpness · distances), which overwrites up to 3 values past the end of both. */
function negatedSoftmin(distances: usize, count: i32, sharpness: f32, out: usize): void {
  let least = f32At(distances, 0);
  for (let index = 1; index < count; index++) least = min(least, f32At(distances, index));
  for (let index = count; index & 3; index++) setAt<f32>(distances, index, Infinity);
  let totals = f32x4.splat(0);
  for (let index = 0; index < count; index += 4) {
    const weight = exp(
      f32x4.mul(f32x4.sub(f32x4.splat(least), v128.load(element(distances, index))), f32x4.splat(sharpness)),
    );
    v128.store(element(out, index), weight);
    totals = f32x4.sub(totals, weight);
  }
  const total = splatSum(totals);
  for (let index = 0; index < count; index += 4)
    v128.store(element(out, index), f32x4.div(v128.load(element(out, index)), total));
}

/** −log softmax(−sharpness · d)₀. The slopes leave out the constant factor `sharpness`. */
export function softmaxLoss(distances: usize, negatives: i32, sharpness: f32, slopes: usize): f32 {
  negatedSoftmin(distances, negatives + 1, sharpness, slopes);
  const chance = -f32At(slopes, 0);
  setAt<f32>(slopes, 0, 1 - chance);
  return -Mathf.log(max<f32>(chance, 1e-30));
}

/** Sun et al., 2019: −log σ(margin − d₀) − Σ pᵢ · log σ(dᵢ − margin), with p = softmax(−sharpness · d) held fixed. */
export function selfAdversarialLoss(
  distances: usize,
  negatives: i32,
  margin: f32,
  sharpness: f32,
  slopes: usize,
): f32 {
  negatedSoftmin(distances + 4, negatives, sharpness, slopes + 4);
  setAt<f32>(slopes, 0, 1);
  let loss: f32 = 0;
  for (let candidate = 0; candidate <= negatives; candidate++) {
    const weight = f32At(slopes, candidate);
    if (abs(weight) < 1e-5) continue;
    const gap = f32At(distances, candidate) - margin;
    const mistake = f32x4.extract_lane(sigmoid(f32x4.splat(candidate ? -gap : gap)), 0);
    setAt<f32>(slopes, candidate, weight * mistake);
    loss -= abs(weight) * Mathf.log(max<f32>(1 - mistake, 1e-30));
  }
  return loss;
}
