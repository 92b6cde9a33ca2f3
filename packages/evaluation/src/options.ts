import type { Controls, Recommender, Requests, TrainingData } from '@newsloom/core';
import { SLOTS, type NeuralOverrides, type Parts } from '@newsloom/models';
import { z } from 'zod';
import type { ExperimentControls } from './controls';
import { searchSchema } from './search';

/** Only `fit` and `score` are required, and either may be async. */
export interface CustomModel extends Omit<Recommender, 'fit' | 'score'> {
  fit(data: TrainingData, controls: Controls): unknown;
  /** One score for each of `requests.candidates.values`. A higher score means a likelier click. */
  score(requests: Requests, controls: Controls): Float32Array | Promise<Float32Array>;
}

interface NamedEntry {
  /** The row's name in the results. */
  name: string;
  /** Settings to try. The trial with the best validation AUC becomes the row. */
  search?: z.input<typeof searchSchema>;
  /** Any other key is a setting of the model. */
  [setting: string]: unknown;
}

/** A known model with changed settings, such as `{ name: 'deep', preset: 'nrteh', userEncoder: { hops: 3 } }`. */
export interface PresetEntry extends NamedEntry, NeuralOverrides {
  preset: string;
}

/** Your own model, such as `{ name: 'mine', create: ({ seed }) => ({ fit, score }) }`. */
export interface CustomEntry extends NamedEntry {
  /** Makes an unfitted model from the entry's settings and the run's seed. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- only the entry's author knows its settings
  create(settings: { seed: number; [setting: string]: any }): CustomModel;
}

export interface CompareOptions extends ExperimentControls {
  /** The rows of the comparison: names of known models, presets with changed settings, and your own. */
  models: readonly (string | PresetEntry | CustomEntry)[];
  /** Each model runs with the seeds 1 to this. Default 1. */
  seeds?: number;
  /** Settings for every neural model, such as `{ training: { epochs: 3 } }`. */
  settings?: NeuralOverrides;
  /** Your own kinds of parts and models, as `createRecommender` takes them. */
  parts?: Parts | readonly Parts[];
  /** Files in MIND's submission format, each as `FILE` or `NAME=FILE`, to add as rows. */
  submissions?: string[];
  /** A folder for finished runs, from which the same call resumes. Default: nothing is written. */
  out?: string;
  /** Names the version of your own code, so that `out` may keep its runs. Default: they are repeated. */
  codeVersion?: string;
  /** Where features are kept between runs. Default: nowhere. */
  cacheFolder?: string;
  /** Lists a run that throws under `failures` and goes on. Default false: the call rejects. */
  keepGoing?: boolean;
  /** Also measures the lists that each model would serve, beside `most-clicked`. Default true. */
  replay?: boolean;
  /** What the neural parts run on. Default `simd`. */
  backend?: 'simd' | 'tensorflow';
  /** A Redis, such as `redis://127.0.0.1:6379`, through which workers take the runs. */
  queue?: string;
}

const callback = z.custom<never>((value) => typeof value === 'function', 'Expected a function');

/** The sections of a neural model's settings. Each model checks what is inside them. */
export const settingsSchema = z.strictObject(
  Object.fromEntries([...SLOTS, 'features', 'training'].map((section) => [section, z.unknown().optional()])),
);

const entrySchema = z
  .looseObject({
    name: z.string(),
    preset: z.string().optional(),
    create: callback.optional(),
    search: searchSchema.optional(),
  })
  .refine(({ preset, create }) => (preset === undefined) !== !create, 'Expected either preset or create');
export type Entry = z.output<typeof entrySchema>;

export const compareSchema = z.strictObject({
  models: z
    .array(
      z.preprocess(
        (entry) => (typeof entry === 'string' ? { name: entry, preset: entry } : entry),
        entrySchema,
      ),
    )
    .min(1),
  seeds: z.int().min(1).default(1),
  settings: settingsSchema.default({}),
  // The registry of models checks what is inside.
  parts: z
    .custom<object>((value) => typeof value === 'object' && value !== null, 'Expected an object')
    .default([]),
  submissions: z.array(z.string()).optional(),
  out: z.string().min(1).optional(),
  codeVersion: z.string().min(1).optional(),
  cacheFolder: z.string().min(1).optional(),
  keepGoing: z.boolean().default(false),
  replay: z.boolean().default(true),
  backend: z.enum(['simd', 'tensorflow']).default('simd'),
  queue: z.string().min(1).optional(),
  threads: z.int().min(1).optional(),
  signal: z.instanceof(AbortSignal).optional(),
  onProgress: callback.optional(),
  onMessage: callback.optional(),
});
