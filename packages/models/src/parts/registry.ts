import { checkChoice, InputError, quote, parseOptions } from '@newsloom/core';
import { z } from 'zod';
import { MODELS } from '../baselines';
import {
  GRAPH_EMBEDDERS,
  TEXT_EMBEDDERS,
  CLUSTERERS,
  REDUCERS,
  type Choice,
  type Chosen,
  type Kind,
  type Kinds,
} from '@newsloom/features';
import { PRESETS } from '../presets';
import { NEWS_ENCODERS } from './news-encoders';
import { PREDICTORS } from './predictors';
import { labelOf, type Slot } from './slots';
import { USER_ENCODERS } from './user-encoders';

const BUILT_IN = {
  newsEncoders: NEWS_ENCODERS,
  userEncoders: USER_ENCODERS,
  predictors: PREDICTORS,
  textEmbedders: TEXT_EMBEDDERS,
  reducers: REDUCERS,
  clusterers: CLUSTERERS,
  graphEmbedders: GRAPH_EMBEDDERS,
  models: MODELS,
};

type Groups = typeof BUILT_IN;
type Group = keyof Groups;

/** Kinds of a user's own, by name. A module's exports can serve as they are. */
export type Parts = Partial<Groups> & { stages?: Options };

type Place = Slot | 'model';

/** Names go into file names. */
export const SAFE_NAME = /^\w[\w.=-]{0,63}$/;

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

/** Our kinds, and any of a user's. */
export class Registry {
  private readonly groups: Record<Group, Kinds> = { ...BUILT_IN };

  constructor(parts: Parts | readonly Parts[] = []) {
    for (const own of [parts].flat()) this.add(own);
  }

  get modelNames(): string[] {
    return Object.keys({ ...PRESETS, ...this.groups.models });
  }

  kinds(place: Place): Kinds {
    return this.groups[`${place}s`];
  }

  /** The choice with every default filled in. */
  check(place: Place, { name, ...given }: Choice): Choice {
    const kinds = this.kinds(place);
    const kind = kinds[checkChoice(labelOf(place), name, Object.keys(kinds))];
    return { name, ...parseOptions(place === 'model' ? name : place, schemaOf(kind), given) };
  }

  choose<At extends Place>(place: At, choice: Choice, seed: number): Chosen<Groups[`${At}s`][string]> {
    const { name, ...options } = choice;
    const kind = this.kinds(place)[name];
    const isBuiltIn = Object.hasOwn(BUILT_IN[`${place}s`], name);
    return {
      kind,
      choice,
      isBuiltIn,
      build: (inputs: never) => kind.build(inputs, { ...options, seed }),
    } as never;
  }

  private add(parts: Parts): void {
    const groups = (Object.keys(BUILT_IN) as Group[]).filter((group) => parts[group]);
    if (groups.length === 0 && !parts.stages)
      throw new InputError(
        `Expected parts under one of these names: ${Object.keys(BUILT_IN).join(', ')}, stages.`,
      );
    for (const group of groups) {
      const taken = group === 'models' ? this.modelNames : Object.keys(this.groups[group]);
      for (const [name, kind] of Object.entries(parts[group] ?? {})) {
        if (!SAFE_NAME.test(name) || taken.some((other) => other.toLowerCase() === name.toLowerCase()))
          throw new InputError(
            `In ${group}, ${quote(name)} needs a name of its own, made of letters, digits and . _ = -.`,
          );
        if (typeof kind?.build !== 'function')
          throw new InputError(`${group}.${name} needs a function build(inputs, options).`);
      }
      this.groups[group] = { ...this.groups[group], ...parts[group] };
    }
  }
}
