import { checkChoice, type Articles, type Controls, type VectorsInput } from '@newsloom/core';
import type { z } from 'zod';

/** What is computed from the catalogue, and only for a model with a part that uses it. */
export const FEATURE_NAMES = ['topics', 'words', 'tfIdf', 'knowledge', 'mentions'] as const;
export type FeatureName = (typeof FEATURE_NAMES)[number];

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- each kind checks its own options
export type Options = any;

/** How to build one kind of part. Ours and a user's are described alike. */
export interface Kind<Inputs, Built> {
  /** One line, for `newsloom list`. */
  summary?: string;
  /** Each option's default. Any other key is refused. */
  defaults?: Record<string, unknown>;
  /** Instead of `defaults`, a zod schema. */
  options?: z.ZodObject;
  uses?: readonly FeatureName[] | ((options: Options) => readonly FeatureName[]);
  /** It cannot work on data without this. */
  needs?: 'graph';
  /** `options` also holds the run's `seed`. */
  build(inputs: Inputs, options: Options): Built;
  /** For a text embedder: vectors for articles that come after training, from the `model` that `build` gave. */
  infer?(
    inputs: { model: never; articles: Articles; controls: Controls },
    options: Options,
  ): VectorsInput | Promise<VectorsInput>;
}

export type Kinds<Inputs, Built> = Record<string, Kind<Inputs, Built>>;

export function featuresUsed({ uses = [] }: Kind<never, unknown>, options: Options): FeatureName[] {
  return (typeof uses === 'function' ? uses(options) : uses).map((name) =>
    checkChoice('feature', name, FEATURE_NAMES),
  );
}

/** A kind's name, and its options. */
export type Choice = { name: string } & Record<string, unknown>;

/** A kind, with its options and the seed. */
export interface Chosen<Inputs, Built> {
  kind: Kind<Inputs, Built>;
  choice: Choice;
  /** Its result follows from its inputs and `choice` alone: it is our code, and reads no file. */
  isCacheable: boolean;
  build(inputs: Inputs): Built;
}
