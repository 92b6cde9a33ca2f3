import { InputError } from '@newsloom/core';

/** 1 for a click, 0 for none. */
export type Labels = ArrayLike<number>;
/** Higher is likelier to be clicked. */
export type Scores = ArrayLike<number>;

/** Many impressions in flat arrays: impression i is at offsets[i] … offsets[i + 1]. */
export interface Outcomes {
  offsets: ArrayLike<number>;
  labels: Labels;
  scores: Scores;
}

export type OutcomesInput = Outcomes | readonly { labels: Labels; scores: Scores }[];

export function checkOutcomes(labels: Labels, scores: Scores): void {
  if (labels.length !== scores.length)
    throw new InputError(`There are ${labels.length} labels for ${scores.length} scores.`);
  for (let index = 0; index < labels.length; index++) {
    if (labels[index] !== 0 && labels[index] !== 1)
      throw new InputError(`Label ${index} must be 0 or 1, not ${JSON.stringify(labels[index])}.`);
    if (!Number.isFinite(scores[index]))
      throw new InputError(`Score ${index} must be a finite number, not ${scores[index]}.`);
  }
}

export function toOutcomes(input: OutcomesInput): Outcomes {
  if ('offsets' in input) {
    checkOutcomes(input.labels, input.scores);
    const { offsets, labels } = input;
    const isRising = Array.from(offsets).every(
      (offset, index) => Number.isInteger(offset) && offset >= (offsets[index - 1] ?? 0),
    );
    if (!isRising || offsets[0] !== 0 || offsets[offsets.length - 1] !== labels.length) {
      throw new InputError(`offsets must rise from 0 to the number of labels, ${labels.length}.`);
    }
    return input;
  }
  const offsets = new Int32Array(input.length + 1);
  input.forEach(({ labels }, impression) => (offsets[impression + 1] = offsets[impression] + labels.length));
  const outcomes = {
    offsets,
    labels: new Uint8Array(offsets[input.length]),
    scores: new Float64Array(offsets[input.length]),
  };
  input.forEach(({ labels, scores }, impression) => {
    checkOutcomes(labels, scores);
    outcomes.labels.set(labels, offsets[impression]);
    outcomes.scores.set(scores, offsets[impression]);
  });
  return outcomes;
}

export function eachImpression(
  offsets: ArrayLike<number>,
  metric: (from: number, to: number) => number,
): Float64Array {
  const values = new Float64Array(offsets.length - 1);
  for (let impression = 0; impression < values.length; impression++)
    values[impression] = metric(offsets[impression], offsets[impression + 1]);
  return values;
}

/** NaN marks an impression for which a metric is not defined. */
export function meanOfDefined(values: ArrayLike<number>): number {
  let [sum, count] = [0, 0];
  for (let index = 0; index < values.length; index++) {
    if (Number.isNaN(values[index])) continue;
    sum += values[index];
    count++;
  }
  return sum / count;
}
