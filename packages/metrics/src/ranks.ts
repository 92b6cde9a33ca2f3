import { Random, range } from '@newsloom/core';
import type { Scores } from './outcomes';

/** Up to this length, insertion is quicker than the built-in sort. */
const SHORT_LIST = 96;

/** Each candidate's rank within its impression, from 1. Ties fall in a seeded random order, since position can carry the label. */
export function rankCandidates(offsets: ArrayLike<number>, scores: Scores, seed: number = 1): Int32Array {
  const random = new Random(seed, scores.length);
  const ranks = new Int32Array(scores.length);
  const positions = range(scores.length);
  const sorted = new Float64Array(SHORT_LIST);
  for (let impression = 0; impression + 1 < offsets.length; impression++) {
    // Both sorts are stable, so ties keep the shuffled order.
    const order = random.shuffle(positions.subarray(offsets[impression], offsets[impression + 1]));
    if (order.length > SHORT_LIST) order.sort((left, right) => scores[right] - scores[left]);
    for (let next = 0; order.length <= SHORT_LIST && next < order.length; next++) {
      const candidate = order[next];
      const score = scores[candidate];
      let index = next;
      for (; index > 0 && sorted[index - 1] < score; index--) {
        sorted[index] = sorted[index - 1];
        order[index] = order[index - 1];
      }
      sorted[index] = score;
      order[index] = candidate;
    }
    for (let rank = 0; rank < order.length; rank++) ranks[order[rank]] = rank + 1;
  }
  return ranks;
}
