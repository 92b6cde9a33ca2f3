import { InputError, quote } from '@newsloom/core';
import { MODELS } from '../baselines';
import {
  GRAPH_EMBEDDERS,
  TEXT_EMBEDDERS,
  CLUSTERERS,
  REDUCERS,
  type Choice,
  type Chosen,
  checkKind,
  chooseKind,
  type Kinds,
  type Options,
} from '@newsloom/features';
import { PRESETS } from '../presets';
import { NEWS_ENCODERS } from './news-encoders';
import { PREDICTORS } from './predictors';
import { type Slot } from './slots';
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
  check(place: Place, choice: Choice): Choice {
    return checkKind(place, this.kinds(place), choice);
  }

  choose<At extends Place>(place: At, choice: Choice, seed: number): Chosen<Groups[`${At}s`][string]> {
    return chooseKind(
      this.kinds(place),
      choice,
      seed,
      Object.hasOwn(BUILT_IN[`${place}s`], choice.name),
    ) as never;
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
