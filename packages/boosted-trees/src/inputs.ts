import { InputError, toMatrix, type Controls, type Vectors, type VectorsInput } from '@newsloom/core';
import { z } from 'zod';

const MAX = { label: 30, listLength: 10_000, rows: 2 ** 24 };

export interface LabelledRows {
  /** A row for each example. NaN is a missing value. */
  features: VectorsInput;
  /** 0 or 1. For `lambdarank`, any whole grade from 0 to 30. */
  labels: ArrayLike<number>;
  /** For `lambdarank`: list i is the rows from offsets[i] up to offsets[i + 1]. */
  offsets?: ArrayLike<number>;
}

export const boostingSchema = z.strictObject({
  objective: z.enum(['lambdarank', 'logistic']).optional(),
  trees: z.int().min(1).max(100_000).default(100),
  leaves: z.int().min(2).max(256).default(31),
  learningRate: z.number().positive().default(0.1),
  minLeafRows: z.int().min(1).default(20),
  minLeafHessian: z.number().min(0).default(1e-3),
  featureFraction: z.number().positive().max(1).default(1),
  l2: z.number().min(0).default(0),
  bins: z.int().min(2).max(255).default(255),
  truncation: z.int().min(1).default(30),
  patience: z.int().min(1).default(20),
  minTrees: z.int().min(1).default(1),
  seed: z.int().min(0).default(1),
});

export type BoostingSettings = Required<z.output<typeof boostingSchema>>;
export type BoostingOptions = z.input<typeof boostingSchema> & Controls & { validation?: LabelledRows };

export interface CheckedRows {
  features: Vectors;
  labels: Float32Array;
  offsets: Int32Array;
}

export function checkFeatures(input: VectorsInput, what: string, columns?: number): Vectors {
  const features = toMatrix(input, what);
  if (columns !== undefined && features.rows > 0 && features.dimensions !== columns)
    throw new InputError(`${what}: expected ${columns} features in a row, found ${features.dimensions}.`);
  return features;
}

export function checkRows(
  given: LabelledRows,
  objective: BoostingSettings['objective'],
  what: string,
  columns?: number,
): CheckedRows {
  const features = checkFeatures(given?.features ?? [], `${what}.features`, columns);
  const { rows } = features;
  if (features.data.length === 0 || rows > MAX.rows)
    throw new InputError(`${what}.features: expected from 1 to ${MAX.rows} rows, found ${rows}.`);
  if (given.labels?.length !== rows)
    throw new InputError(`${what}.labels: there are ${given.labels?.length ?? 0} for ${rows} rows.`);
  const labels = new Float32Array(given.labels);
  const top = objective === 'logistic' ? 1 : MAX.label;
  const odd = labels.findIndex((label) => !(Number.isInteger(label) && label >= 0 && label <= top));
  if (odd >= 0)
    throw new InputError(
      `${what}.labels: row ${odd} has ${given.labels[odd]}, not a whole number from 0 to ${top}.`,
    );
  if (objective === 'logistic') return { features, labels, offsets: Int32Array.of(0, rows) };
  const offsets = Int32Array.from(given.offsets ?? []);
  if (
    offsets[0] !== 0 ||
    offsets.at(-1) !== rows ||
    offsets.some((offset, list) => offset < offsets[list - 1])
  )
    throw new InputError(
      `${what}.offsets: lambdarank needs the lists' bounds, which rise from 0 to ${rows}.`,
    );
  const long = offsets.findIndex((offset, list) => offsets[list + 1] - offset > MAX.listLength);
  if (long >= 0) throw new InputError(`${what}.offsets: list ${long} has more than ${MAX.listLength} rows.`);
  return { features, labels, offsets };
}
