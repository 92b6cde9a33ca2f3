import { Random } from '@newsloom/core';
import type { Job } from './jobs';
import { readMatrix, type Task } from './task';

const MIND_METRICS = ['AUC', 'MRR', 'nDCG@5', 'nDCG@10'];

/** Generated impressions of MIND-small's shape: 37 candidates and 1.5 clicks on average. */
const metrics: Job = async ({ runner, size }) => {
  const random = new Random(1);
  const impressions = Array.from({ length: 73_000 * size }, () => {
    const length = 2 + Math.floor(-35.5 * Math.log(1 - random.next()));
    const labels = Array.from({ length }, (_, at) => Number(at === 0 || (at > 1 && random.next() < 0.014)));
    return { labels, scores: labels.map((label) => label / 2 + random.normal()) };
  });
  const ours: Task = { job: 'metrics', input: runner.store(impressions) };
  return {
    label: `${impressions.length} impressions`,
    ours,
    peers: [{ name: 'scikit-learn', runtime: 'python', task: ours }],
    judge: (output) =>
      Object.fromEntries(MIND_METRICS.map((name, at) => [name, readMatrix(output, 1).data[at]])),
  };
};

export const RANKING_JOBS: Record<string, Job> = { metrics };
