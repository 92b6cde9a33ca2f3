import { InputError, parseOptions, Random, range } from '@newsloom/core';
import { z } from 'zod';
import { seedOptions, type SeedOptions } from './options';
import { checkOutcomes, type Labels } from './outcomes';

const MIN_PROBABILITY = 1e-15;

const binOptions = z.strictObject({ bins: z.int().min(1).max(1_000_000).default(10) });

function checkProbabilities(labels: Labels, probabilities: ArrayLike<number>): void {
  checkOutcomes(labels, probabilities);
  for (let index = 0; index < labels.length; index++) {
    if (probabilities[index] < 0 || probabilities[index] > 1) {
      throw new InputError(
        `Probability ${index} is ${probabilities[index]}. Turn scores into probabilities with fitCalibration.`,
      );
    }
  }
}

/** The mean of −ln p(label). */
export function logLoss(labels: Labels, probabilities: ArrayLike<number>): number {
  checkProbabilities(labels, probabilities);
  let sum = 0;
  for (let index = 0; index < labels.length; index++)
    sum -= Math.log(
      Math.max(MIN_PROBABILITY, labels[index] ? probabilities[index] : 1 - probabilities[index]),
    );
  return sum / labels.length;
}

/** ACC: the share right at a threshold of 0.5, on all of the rarer label and a seeded sample of as many of the other. */
export function balancedAccuracy(
  labels: Labels,
  probabilities: ArrayLike<number>,
  options: SeedOptions = {},
): number {
  const { seed } = parseOptions('', seedOptions, options);
  checkProbabilities(labels, probabilities);
  const groups = [0, 1].map((label) => range(labels.length).filter((index) => labels[index] === label));
  const size = Math.min(groups[0].length, groups[1].length);
  const random = new Random(seed);
  let right = 0;
  for (const group of groups)
    for (const index of random.shuffle(group).subarray(0, size))
      right += Number(Number(probabilities[index] > 0.5) === labels[index]);
  return right / (2 * size);
}

/** Expected calibration error: over bins of equal width, |share clicked − mean probability|, weighted by the bin's size. */
export function calibrationError(
  labels: Labels,
  probabilities: ArrayLike<number>,
  options: z.input<typeof binOptions> = {},
): number {
  const { bins } = parseOptions('', binOptions, options);
  checkProbabilities(labels, probabilities);
  const gaps = new Float64Array(bins);
  for (let index = 0; index < labels.length; index++)
    gaps[Math.max(0, Math.ceil(probabilities[index] * bins) - 1)] += labels[index] - probabilities[index];
  return gaps.reduce((sum, gap) => sum + Math.abs(gap), 0) / labels.length;
}
