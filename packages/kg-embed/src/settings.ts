import { parseOptions } from '@newsloom/core';
import { Distance, Loss, Projection } from '@newsloom/kernels';
import { z } from 'zod';

export const MODELS = {
  transe: Projection.TransE,
  transh: Projection.TransH,
  transr: Projection.TransR,
  transd: Projection.TransD,
};
export const LOSSES = {
  margin: Loss.Margin,
  softmax: Loss.Softmax,
  'self-adversarial': Loss.SelfAdversarial,
};
export const DISTANCES = { l1: Distance.L1, l2: Distance.L2, 'squared-l2': Distance.SquaredL2 };

const namesOf = <Table extends object>(table: Table): (keyof Table & string)[] =>
  Object.keys(table) as (keyof Table & string)[];

const settingsSchema = z.strictObject({
  model: z.enum(namesOf(MODELS)),
  /** The loss also chooses the defaults of the settings below it. */
  loss: z.enum(namesOf(LOSSES)),
  dimensions: z.int().min(1).max(4096),
  distance: z.enum(namesOf(DISTANCES)),
  /** For the margin and self-adversarial losses. */
  margin: z.number().min(0),
  /** Divides the distances inside a softmax. */
  temperature: z.number().min(1e-6),
  negatives: z.int().min(1).max(4096),
  /** Adagrad keeps one accumulator for each row. */
  optimiser: z.enum(['sgd', 'adagrad']),
  /** Falls linearly to 0. */
  learningRate: z.number().min(0),
  weightDecay: z.number().min(0),
  /** Keeps entity vectors at length 1. */
  unitEntities: z.boolean(),
  /** Predicts heads by a second, inverse vector for each relation. */
  inverseRelations: z.boolean(),
  /** An epoch trains on each triple once, corrupting either its head or its tail. */
  epochs: z.int32().min(1),
  seed: z.int32().min(0),
});

export type GraphSettings = z.output<typeof settingsSchema>;

type LossDefaults = Omit<GraphSettings, 'model' | 'loss' | 'seed'>;

const RANKING = {
  dimensions: 128,
  distance: 'l2',
  margin: 3,
  optimiser: 'adagrad',
  weightDecay: 0,
  inverseRelations: true,
  epochs: 25,
} as const;

const DEFAULTS: Record<GraphSettings['loss'], LossDefaults> = {
  // Equations 2 and 3 of the NRTEH paper.
  margin: {
    dimensions: 50,
    distance: 'squared-l2',
    margin: 1,
    temperature: 1,
    negatives: 1,
    optimiser: 'sgd',
    learningRate: 0.02,
    weightDecay: 0,
    unitEntities: true,
    inverseRelations: false,
    epochs: 50,
  },
  // Chosen on the validation triples of CoDEx-S and FB15k-237.
  softmax: { ...RANKING, temperature: 0.1, negatives: 1024, learningRate: 0.05, unitEntities: true },
  'self-adversarial': {
    ...RANKING,
    temperature: 0.3,
    negatives: 256,
    learningRate: 0.1,
    unitEntities: false,
  },
};

/** A small graph gets more epochs by default: enough for this many steps, up to the limit. */
const MIN_STEPS = 200_000;
const MAX_EPOCHS = 500;

export function graphSettings(options: Partial<GraphSettings>, triples: number): GraphSettings {
  const given = parseOptions('', settingsSchema.partial(), options);
  const { loss = 'margin' } = given;
  const defaults = { ...DEFAULTS[loss] };
  defaults.epochs = Math.max(defaults.epochs, Math.min(MAX_EPOCHS, Math.ceil(MIN_STEPS / triples)));
  defaults.negatives = Math.min(defaults.negatives, Math.max(1, triples));
  // TransR multiplies every negative by a matrix.
  if (given.model === 'transr')
    Object.assign(defaults, { dimensions: 50, negatives: Math.min(defaults.negatives, 32) });
  return { model: 'transe', loss, seed: 1, ...defaults, ...given };
}
