// `gradients` has two floats for each row: the first and second derivatives of the loss.
import { element, f32At, i32At, scratch, setAt } from '../base/memory';
import { exp, sigmoid, sumLanes } from '../base/simd';

/** For fours of rows: g = σ(s) − y and h = σ(s)·(1 − σ(s)). */
export function logisticGradients(from: i32, to: i32, scores: usize, labels: usize, gradients: usize): void {
  for (let row = 4 * from; row < 4 * to; row += 4) {
    const p = sigmoid(v128.load(element(scores, row)));
    const g = f32x4.sub(p, v128.load(element(labels, row)));
    const h = f32x4.mul(p, f32x4.sub(f32x4.splat(1), p));
    v128.store(element(gradients, 2 * row), v128.shuffle<f32>(g, h, 0, 4, 1, 5));
    v128.store(element(gradients, 2 * row), v128.shuffle<f32>(g, h, 2, 6, 3, 7), 16);
  }
}

/** Lists of rows with graded labels. */
@unmanaged
export class RankedLists {
  offsets: usize;
  /** For each row, 2^label − 1 divided by its list's best DCG. */
  gains: usize;
  scores: usize;
  /** Each list's rows, by their scores when they were last sorted. */
  order: usize;
  /** 1 / log₂(2 + rank) */
  discounts: usize;
  /** Only this many ranks count. */
  truncation: i32;
}

/** By insertion, since one more tree moves few rows. The earlier row wins a tie. */
function sortByScore(order: usize, length: i32, scores: usize): void {
  for (let rank = 1; rank < length; rank++) {
    const row = i32At(order, rank);
    const score = f32At(scores, row);
    let place = rank;
    for (; place > 0; place--) {
      const other = i32At(order, place - 1);
      if (f32At(scores, other) > score || (f32At(scores, other) == score && other < row)) break;
      setAt<i32>(order, place, other);
    }
    setAt<i32>(order, place, row);
  }
}

/** For lists: writes each one's nDCG. */
export function measureLists(from: i32, to: i32, lists: RankedLists, results: usize): void {
  for (let list = from; list < to; list++) {
    const order = element(lists.order, i32At(lists.offsets, list));
    const length = i32At(lists.offsets, list + 1) - i32At(lists.offsets, list);
    sortByScore(order, length, lists.scores);
    let sum: f32 = 0;
    for (let rank = 0; rank < min(length, lists.truncation); rank++)
      sum += f32At(lists.gains, i32At(order, rank)) * f32At(lists.discounts, rank);
    setAt<f32>(results, list, sum);
  }
}

/**
 * For lists: LambdaRank (Burges, 2010). A pair with a better row i and a worse row j has ρ = σ(sⱼ − sᵢ) and Δ, the change
 * in nDCG if they swap, divided by 0.01 + |sᵢ − sⱼ|. It adds ∓ρ·Δ to their g, and ρ·(1 − ρ)·Δ to their h. A list whose
 * pairs add up to S is then scaled by log₂(1 + S) / S. It needs scratch for five floats a row of the longest list.
 */
export function lambdaGradients(
  from: i32,
  to: i32,
  lists: RankedLists,
  longest: i32,
  gradients: usize,
): void {
  const bytes = (<usize>longest + 4) << 2;
  const scores = scratch(bytes);
  const gains = scratch(bytes);
  const powers = scratch(bytes);
  const firsts = scratch(bytes);
  const seconds = scratch(bytes);
  const zero = f32x4.splat(0);
  for (let list = from; list < to; list++) {
    const order = element(lists.order, i32At(lists.offsets, list));
    const length = i32At(lists.offsets, list + 1) - i32At(lists.offsets, list);
    if (length == 0) continue;
    sortByScore(order, length, lists.scores);
    const best = f32At(lists.scores, i32At(order, 0));
    for (let rank = 0; rank < length; rank++) {
      setAt<f32>(scores, rank, f32At(lists.scores, i32At(order, rank)) - best);
      setAt<f32>(gains, rank, f32At(lists.gains, i32At(order, rank)));
    }
    // The padding has an infinite gain, so it is worse than no row.
    v128.store(element(scores, length), zero);
    v128.store(element(gains, length), f32x4.splat(<f32>Infinity));
    for (let rank = 0; rank < length; rank += 4) {
      v128.store(
        element(powers, rank),
        f32x4.pmax(exp(v128.load(element(scores, rank))), f32x4.splat(1e-30)),
      );
      v128.store(element(firsts, rank), zero);
      v128.store(element(seconds, rank), zero);
    }
    const margin = f32x4.splat(f32At(scores, length - 1) == 0 ? 1 : 0.01);
    let total: f32 = 0;
    for (let better = 0; better < length; better++) {
      if (f32At(gains, better) == 0) continue;
      const gain = v128.load32_splat(element(gains, better));
      const power = v128.load32_splat(element(powers, better));
      const end = better < lists.truncation ? length : lists.truncation;
      let first = zero;
      let second = zero;
      for (let rank = 0; rank < end; rank += 4) {
        const isCounted = i32x4.lt_s(i32x4.add(i32x4.splat(rank), i32x4(0, 1, 2, 3)), i32x4.splat(end));
        const gap = v128.and(f32x4.pmax(zero, f32x4.sub(gain, v128.load(element(gains, rank)))), isCounted);
        const apart = f32x4.sub(
          v128.load32_splat(element(lists.discounts, better)),
          v128.load(element(lists.discounts, rank)),
        );
        const lead = f32x4.sub(v128.load32_splat(element(scores, better)), v128.load(element(scores, rank)));
        const delta = f32x4.div(f32x4.mul(gap, f32x4.abs(apart)), f32x4.add(margin, f32x4.abs(lead)));
        const other = v128.load(element(powers, rank));
        const rho = f32x4.div(other, f32x4.add(other, power));
        const g = f32x4.mul(rho, delta);
        const h = f32x4.mul(g, f32x4.sub(f32x4.splat(1), rho));
        v128.store(element(firsts, rank), f32x4.add(v128.load(element(firsts, rank)), g));
        v128.store(element(seconds, rank), f32x4.add(v128.load(element(seconds, rank)), h));
        first = f32x4.add(first, g);
        second = f32x4.add(second, h);
      }
      setAt<f32>(firsts, better, f32At(firsts, better) - sumLanes(first));
      setAt<f32>(seconds, better, f32At(seconds, better) + sumLanes(second));
      total += 2 * sumLanes(first);
    }
    const factor: f32 = total > 1e-4 ? Mathf.log2(1 + total) / total : <f32>Math.LOG2E;
    for (let rank = 0; rank < length; rank++) {
      const row = i32At(order, rank);
      setAt<f32>(gradients, 2 * row, factor * f32At(firsts, rank));
      setAt<f32>(gradients, 2 * row + 1, factor * f32At(seconds, rank));
    }
  }
}
