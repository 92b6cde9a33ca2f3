import { checkChoice, checkInteger, checkNumber, withDefaults } from '@newsloom/core';
import { Distance, Loss, Projection } from '@newsloom/kernels';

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

export interface GraphSettings {
  model: keyof typeof MODELS;
  /** The loss also chooses the defaults of the settings below it. */
  loss: keyof typeof LOSSES;
  dimensions: number;
  distance: keyof typeof DISTANCES;
  /** For the margin and self-adversarial losses. */
  margin: number;
  /** Divides the distances inside a softmax. */
  temperature: number;
  negatives: number;
  /** Adagrad keeps one accumulator a row. */
  optimiser: 'sgd' | 'adagrad';
  /** Falls linearly to 0. */
  learningRate: number;
  weightDecay: number;
  /** Keeps entity vectors at length 1. */
  unitEntities: boolean;
  /** Predicts heads by a second, inverse vector for each relation. */
  inverseRelations: boolean;
  /** An epoch meets each triple once, against its head or its tail. */
  epochs: number;
  seed: number;
}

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

const namesOf = <Table extends object>(table: Table): (keyof Table & string)[] =>
  Object.keys(table) as (keyof Table & string)[];

export function graphSettings(given: Partial<GraphSettings>, triples: number): GraphSettings {
  const loss = checkChoice('loss', given.loss ?? 'margin', namesOf(LOSSES));
  const defaults = { ...DEFAULTS[loss] };
  defaults.epochs = Math.max(defaults.epochs, Math.min(MAX_EPOCHS, Math.ceil(MIN_STEPS / triples)));
  defaults.negatives = Math.min(defaults.negatives, Math.max(1, triples));
  // TransR multiplies every negative by a matrix.
  if (given.model === 'transr')
    Object.assign(defaults, { dimensions: 50, negatives: Math.min(defaults.negatives, 32) });
  const settings = withDefaults<GraphSettings>({ model: 'transe', loss, seed: 1, ...defaults }, given);
  checkChoice('model', settings.model, namesOf(MODELS));
  checkChoice('distance', settings.distance, namesOf(DISTANCES));
  checkChoice('optimiser', settings.optimiser, ['sgd', 'adagrad']);
  checkInteger('dimensions', settings.dimensions, 1, 4096);
  checkNumber('margin', settings.margin);
  checkNumber('temperature', settings.temperature, 1e-6);
  checkInteger('negatives', settings.negatives, 1, 4096);
  checkNumber('learningRate', settings.learningRate);
  checkNumber('weightDecay', settings.weightDecay);
  checkInteger('epochs', settings.epochs);
  checkInteger('seed', settings.seed, 0);
  return settings;
}
