import { parseOptions } from '@newsloom/core';
import { z } from 'zod';
import { checkOutcomes, type Labels, type Scores } from './outcomes';

const MAX_STEPS = 50;
/** Keeps the fit finite where the scores separate the labels, or are all equal. */
const RIDGE = 1e-6;

const calibrationOptions = z.strictObject({ balanced: z.boolean().default(false) });

/** Turns scores into click probabilities: σ(slope · score + bias). */
export type Calibration = ((scores: Scores) => Float64Array) & { slope: number; bias: number };

function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

/** A calibration from the two numbers of one that was fitted. */
export function toCalibration({ slope, bias }: Pick<Calibration, 'slope' | 'bias'>): Calibration {
  const calibrate = (scores: Scores): Float64Array =>
    new Float64Array(scores).map((score) => sigmoid(slope * score + bias));
  return Object.assign(calibrate, { slope, bias });
}

/** Platt scaling: p = σ(a·score + b), by Newton's method. With `balanced`, clicks and non-clicks weigh the same in total. */
export function fitCalibration(
  labels: Labels,
  scores: Scores,
  options: z.input<typeof calibrationOptions> = {},
): Calibration {
  const { balanced } = parseOptions('', calibrationOptions, options);
  checkOutcomes(labels, scores);
  const count = labels.length;
  let [clicks, mean, variance] = [0, 0, 0];
  for (let index = 0; index < count; index++) {
    clicks += labels[index];
    mean += scores[index] / count;
  }
  for (let index = 0; index < count; index++) variance += (scores[index] - mean) ** 2 / count;
  // Equal scores leave only rounding in the variance.
  const sharpness = variance > 1e-18 * mean ** 2 ? variance ** -0.5 : 0;
  const weights = balanced ? [0.5 / (count - clicks), 0.5 / clicks] : [1 / count, 1 / count];

  let [slope, bias] = [0, balanced ? 0 : Math.log((clicks + 1) / (count - clicks + 1))];
  for (let step = 0; step < MAX_STEPS; step++) {
    let [bySlope, byBias, slopeCurve, crossCurve, biasCurve] = [RIDGE * slope, RIDGE * bias, RIDGE, 0, RIDGE];
    for (let index = 0; index < count; index++) {
      const x = (scores[index] - mean) * sharpness;
      const chance = sigmoid(slope * x + bias);
      const error = weights[labels[index]] * (chance - labels[index]);
      const curve = weights[labels[index]] * chance * (1 - chance);
      bySlope += error * x;
      byBias += error;
      slopeCurve += curve * x * x;
      crossCurve += curve * x;
      biasCurve += curve;
    }
    const determinant = slopeCurve * biasCurve - crossCurve ** 2;
    const slopeStep = (biasCurve * bySlope - crossCurve * byBias) / determinant;
    const biasStep = (slopeCurve * byBias - crossCurve * bySlope) / determinant;
    // Long steps overshoot where the sigmoid is flat.
    const length = Math.hypot(slopeStep, biasStep);
    slope -= slopeStep / Math.max(1, length);
    bias -= biasStep / Math.max(1, length);
    if (length < 1e-7) break;
  }
  return toCalibration({ slope: slope * sharpness, bias: bias - slope * sharpness * mean });
}
