import { Random, range, rowOf, zeroVectors } from '@newsloom/core';
import { rankingMetrics } from '@newsloom/metrics';
import type { Job } from './jobs';
import { readMatrix, type Task } from './task';

const [FEATURES, LIST_LENGTH] = [100, 30];

/** Lists of 30 with one click, which follows 20 features, some in pairs. A tenth of the features are counts, and a tenth are often missing. */
function generate(lists: number, random: Random): { features: Float32Array; labels: Float32Array } {
  const features = zeroVectors(lists * LIST_LENGTH, FEATURES);
  const utilities = new Float32Array(features.rows).map((_, row) => {
    const x = rowOf(features, row);
    x.set(
      x.map((_, column) => (column % 10 === 3 ? Math.floor(Math.exp(random.normal())) : random.normal())),
    );
    let utility = -Math.log(-Math.log(random.next()));
    for (let term = 0; term < 10; term++)
      utility +=
        (Math.tanh(x[2 * term]) + Number(x[2 * term] > 0) * Math.sin(x[2 * term + 1])) / (1 + term / 3);
    for (let column = 4; column < FEATURES; column += 10) if (random.next() < 0.3) x[column] = NaN;
    return utility;
  });
  const labels = utilities.map((utility, row) => {
    const first = row - (row % LIST_LENGTH);
    return Number(utility === Math.max(...utilities.subarray(first, first + LIST_LENGTH)));
  });
  return { features: features.data, labels };
}

/** Both sides learn from the first half of the rows, and score the second. */
const contest =
  (job: Task['job']): Job =>
  async ({ runner, size }) => {
    const lists = 10_000 * size;
    const { features, labels } = generate(2 * lists, new Random(1));
    const input = runner.store({
      features: runner.store(features),
      labels: runner.store(labels),
      listLength: LIST_LENGTH,
    });
    const ours: Task = { job, input, columns: FEATURES };
    const offsets = range(lists + 1).map((list) => list * LIST_LENGTH);
    const heldOut = Uint8Array.from(labels.subarray(labels.length / 2));
    return {
      label: `${lists * LIST_LENGTH} × ${FEATURES}`,
      ours,
      peers: [{ name: 'LightGBM', runtime: 'python', task: ours }],
      judge: (output) => ({
        'nDCG@10': rankingMetrics({ offsets, labels: heldOut, scores: readMatrix(output, 1).data }).ndcg10,
      }),
    };
  };

export const TREE_JOBS: Record<string, Job> = {
  'trees-train': contest('trees-train'),
  'trees-predict': contest('trees-predict'),
};
