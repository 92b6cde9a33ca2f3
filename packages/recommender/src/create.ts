import { checkChoice, checkInteger, InputError, type Recommender } from '@newsloom/core';
import { PopularRecommender } from './baselines/popular';
import { RandomRecommender } from './baselines/random';
import { TfIdfRecommender } from './baselines/tf-idf';
import type { ModelOptions } from './model';
import { NeuralRecommender } from './neural/neural-recommender';
import { resolveSettings, type NeuralOverrides, type NeuralSettings } from './neural/settings';
import { PRESETS } from './presets';

const BASELINES = {
  'tf-idf': () => new TfIdfRecommender(),
  popular: () => new PopularRecommender(),
  random: (options) => new RandomRecommender(options),
} satisfies Record<string, (options: ModelOptions) => Recommender>;

export type PresetName = keyof typeof PRESETS;
export type ModelName = PresetName | keyof typeof BASELINES;
export const MODEL_NAMES = Object.keys({ ...PRESETS, ...BASELINES }) as ModelName[];

export function isPreset(name: string): name is PresetName {
  return Object.hasOwn(PRESETS, name);
}

/** A preset's settings in full, after each layer of overrides. */
export function settingsOf(preset: PresetName, ...layers: NeuralOverrides[]): NeuralSettings {
  return resolveSettings(PRESETS[preset], layers);
}

/** Every name and option is checked here, before anything is trained. */
export function createRecommender(
  given: ModelName,
  { seed = 1, cacheFolder, backend, ...overrides }: Partial<ModelOptions> & NeuralOverrides = {},
): Recommender {
  const name = checkChoice('model', given, MODEL_NAMES);
  const options = { seed: checkInteger('seed', seed, 0), cacheFolder, backend };
  if (isPreset(name)) return new NeuralRecommender(settingsOf(name, overrides), options);
  const [extra] = Object.keys(overrides);
  if (extra) throw new InputError(`The model ${name} has no option "${extra}".`);
  return BASELINES[name](options);
}
