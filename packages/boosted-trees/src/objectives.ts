import { range } from '@newsloom/core';
import type { Struct, Workspace } from '@newsloom/kernels';
import { BLOCK_ROWS, type Binned } from './binning';
import type { BoostingSettings, CheckedRows } from './inputs';

/** The validation metric of `lambdarank` is nDCG at this rank. */
const VALIDATION_RANKS = 10;
const ROWS_PER_GRAIN = 8192;

/** A loss on some rows, whose scores are in the workspace. */
export interface Objective {
  scores: Float32Array;
  /** The score before any tree. */
  base: number;
  /** Writes each row's first and second derivative. */
  differentiate(gradients: Float32Array): void;
  /** The validation metric, and whether a higher one is better. */
  measure(): number;
  isHigherBetter: boolean;
}

function logistic(workspace: Workspace, { labels }: CheckedRows, scores: Float32Array): Objective {
  const rows = labels.length;
  const padded = workspace.floats(scores.length);
  padded.set(labels);
  const rate = Math.min(1 - 1e-7, Math.max(1e-7, labels.reduce((sum, label) => sum + label, 0) / rows));
  return {
    scores,
    base: Math.fround(Math.log(rate / (1 - rate))),
    differentiate(gradients) {
      workspace.run(
        'logisticGradients',
        { count: Math.ceil(rows / 4), grain: ROWS_PER_GRAIN },
        scores,
        padded,
        gradients,
      );
      gradients.fill(0, 2 * rows);
    },
    measure() {
      let sum = 0;
      for (let row = 0; row < rows; row++) {
        const against = labels[row] ? -scores[row] : scores[row];
        sum += Math.max(0, against) + Math.log1p(Math.exp(-Math.abs(against)));
      }
      return sum / rows;
    },
    isHigherBetter: false,
  };
}

function lambdarank(
  workspace: Workspace,
  { labels, offsets }: CheckedRows,
  scores: Float32Array,
  truncation: number,
): Objective {
  const count = offsets.length - 1;
  const longest = range(count).reduce((max, list) => Math.max(max, offsets[list + 1] - offsets[list]), 0);
  const discounts = workspace.floats(
    Array.from({ length: longest + 4 }, (_, rank) => 1 / Math.log2(2 + rank)),
  );
  const gains = workspace.floats(labels.map((label) => 2 ** label - 1));
  let relevantLists = 0;
  for (let list = 0; list < count; list++) {
    const listGains = gains.subarray(offsets[list], offsets[list + 1]);
    const best = listGains
      .filter((gain) => gain > 0)
      .sort()
      .reverse()
      .subarray(0, truncation);
    const ideal = best.reduce((sum, gain, rank) => sum + gain * discounts[rank], 0);
    if (ideal === 0) continue;
    relevantLists++;
    for (let place = 0; place < listGains.length; place++) listGains[place] /= ideal;
  }
  const lists: Struct<'RankedLists'> = workspace.struct('RankedLists', {
    ...{ gains, scores, discounts, truncation },
    offsets: workspace.ints(offsets),
    order: workspace.ints(range(labels.length)),
  });
  const results = workspace.floats(count);
  const work = { count, grain: Math.ceil((ROWS_PER_GRAIN * count) / labels.length) };
  workspace.reserveScratch(5 * (4 * longest + 128));
  return {
    scores,
    base: 0,
    differentiate: (gradients) => workspace.run('lambdaGradients', work, lists, longest, gradients),
    measure() {
      workspace.run('measureLists', work, lists, results);
      return results.reduce((sum, ndcg) => sum + ndcg, 0) / Math.max(1, relevantLists);
    },
    isHigherBetter: true,
  };
}

export function objectiveFor(
  workspace: Workspace,
  rows: CheckedRows,
  { blocks }: Binned,
  { objective, truncation }: BoostingSettings,
  isValidation: boolean,
): Objective {
  const scores = workspace.floats(blocks * BLOCK_ROWS);
  return objective === 'logistic'
    ? logistic(workspace, rows, scores)
    : lambdarank(workspace, rows, scores, isValidation ? VALIDATION_RANKS : truncation);
}
