import {
  addScaled,
  listAt,
  labelsAt,
  range,
  rowOf,
  selectRows,
  type Impressions,
  type Vectors,
} from '@newsloom/core';
import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { scatter } from './projection';

export const FOLDS = 5;
const RIDGE = 10;
/** An article's click rate is pulled to the usual one by this many expected clicks. */
const PRIOR_CLICKS = 2;

/** For each article: its clicks, and those that an even share of each impression's would have given it. */
export function clicksAndExpected(
  log: Impressions,
  articles: number,
): Record<'clicks' | 'expected', Float64Array> {
  const [clicks, expected] = [new Float64Array(articles), new Float64Array(articles)];
  log.ids.forEach((_, impression) => {
    const [list, labels] = [listAt(log.candidates, impression), labelsAt(log, impression)];
    const share = labels.reduce((sum, label) => sum + label, 0) / list.length;
    list.forEach((article, place) => {
      clicks[article] += labels[place];
      expected[article] += share;
    });
  });
  return { clicks, expected };
}

/**
 * Ridge regression of an article's click rate, against the usual one, on its inputs, once for each fold, on the articles of the other folds.
 * An article's prior then never comes from its own clicks, in training as later.
 */
export function fitClickPriors(
  inputs: Vectors,
  clicks: ArrayLike<number>,
  expected: ArrayLike<number>,
  folds: Int32Array,
): number[][] {
  const parts = Array.from({ length: FOLDS }, (_, fold) => {
    const rows = range(inputs.rows).filter((row) => folds[row] === fold && expected[row] > 0);
    const weights = Array.from(
      rows,
      (row) => (PRIOR_CLICKS * expected[row]) / (PRIOR_CLICKS + expected[row]),
    );
    const moments = new Float64Array(inputs.dimensions);
    rows.forEach((row, index) => {
      const lift = (clicks[row] - expected[row]) / expected[row];
      addScaled(moments, rowOf(inputs, row), weights[index] * lift);
    });
    return { gram: scatter(selectRows(inputs, rows), weights), moments: Matrix.columnVector([...moments]) };
  });
  return parts.map((_, fold) => {
    const others = parts.toSpliced(fold, 1);
    const gram = others.reduce((sum, part) => sum.add(part.gram), Matrix.eye(inputs.dimensions).mul(RIDGE));
    const moments = others.reduce((sum, part) => sum.add(part.moments), new Matrix(inputs.dimensions, 1));
    return new CholeskyDecomposition(gram).solve(moments).to1DArray();
  });
}
