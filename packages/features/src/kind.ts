import { checkChoice, parseOptions } from '@newsloom/core';
import { z } from 'zod';

/** What is computed from the catalogue, and only for a model with a part that uses it. */
export type FeatureName = 'words' | 'topics' | 'knowledge' | 'tfIdf' | 'mentions';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- each kind checks its own options
export type Options = any;

/** How to build one kind of part. Ours and a user's are described alike. */
export interface Kind<Inputs = never, Built = unknown> {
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
}

export type Kinds<Inputs = never, Built = unknown> = Record<string, Kind<Inputs, Built>>;

/** A kind's name, and its options. */
export type Choice = { name: string } & Record<string, unknown>;

/** A kind, with its options and the seed. */
export interface Chosen<Of extends Kind = Kind> {
  kind: Of;
  choice: Choice;
  isBuiltIn: boolean;
  build(inputs: Parameters<Of['build']>[0]): ReturnType<Of['build']>;
}

/** "newsEncoder" becomes "news encoder". */
export function labelOf(slot: string): string {
  return slot.replace(/[A-Z]/, (letter) => ` ${letter.toLowerCase()}`);
}

export function schemaOf({ options, defaults = {} }: Kind): z.ZodObject {
  const like = (value: unknown): z.ZodType =>
    z
      .unknown()
      .refine(
        (given) => value === null || value === undefined || typeof given === typeof value,
        `Expected a ${typeof value}`,
      )
      .default(value);
  const shape =
    options?.shape ?? Object.fromEntries(Object.entries(defaults).map(([key, value]) => [key, like(value)]));
  return z.strictObject(Object.fromEntries(Object.entries(shape).filter(([key]) => key !== 'seed')));
}

/** The choice with every default filled in. */
export function checkKind(slot: string, kinds: Kinds, { name, ...given }: Choice): Choice {
  const kind = kinds[checkChoice(labelOf(slot), name, Object.keys(kinds))];
  return { name, ...parseOptions(slot === 'model' ? name : slot, schemaOf(kind), given) };
}

export function chooseKind<Of extends Kind>(
  kinds: Record<string, Of>,
  choice: Choice,
  seed: number,
  isBuiltIn: boolean,
): Chosen<Of> {
  const { name, ...options } = choice;
  const kind = kinds[name];
  return { kind, choice, isBuiltIn, build: (inputs) => kind.build(inputs, { ...options, seed }) as never };
}
