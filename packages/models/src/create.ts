import { checkChoice, checkInteger, type Recommender } from '@newsloom/core';
import * as tf from '@tensorflow/tfjs-core';
import type { ModelOptions } from './model';
import { ModelSpec } from './neural/model-spec';
import { NeuralRecommender } from './neural/neural-recommender';
import { resolveSettings, type NeuralOverrides, type NeuralSettings } from './neural/settings';
import { type Choice } from '@newsloom/features';
import { Registry, type Parts } from './parts/registry';
import { PRESETS } from './presets';

export type PresetName = keyof typeof PRESETS;

/** The models that rank around another, which their option `content` names. */
export const RANKERS: readonly string[] = ['boosted-live', 'boosted', 'nrteh-live'];

export function isPreset(name: string): name is PresetName {
  return Object.hasOwn(PRESETS, name);
}

/** A preset's settings in full, after each layer of overrides. */
export function settingsOf(
  preset: PresetName,
  layers: NeuralOverrides[] = [],
  parts?: Parts | readonly Parts[],
): NeuralSettings {
  return resolveSettings([PRESETS[preset], ...layers], new Registry(parts));
}

/** The model that a ranker wraps, from its option `content`. */
export function contentChoice(content: unknown): Choice {
  return { name: 'nrteh', ...(typeof content === 'string' ? { name: content } : (content as object)) };
}

/** Any model with every default filled in, so that it stays the same model when defaults change. */
export function resolveModel({ name, ...given }: Choice, registry: Registry): Choice {
  checkChoice('model', name, registry.modelNames);
  const { encoder, ...rest } = given;
  if (typeof encoder === 'string' && (isPreset(name) || RANKERS.includes(name)))
    return resolveModel(withEncoder({ ...rest, name }, encoder), registry);
  if (isPreset(name)) return { name, ...resolveSettings([PRESETS[name], given], registry) };
  const choice = registry.check('model', { ...given, name });
  return RANKERS.includes(name)
    ? { ...choice, content: resolveModel(contentChoice(choice.content), registry) }
    : choice;
}

/** A model's choice with a pretrained sentence encoder for its text vectors. One that has no such vectors stays as it is. */
export function withEncoder(choice: Choice, encoder: string | undefined): Choice {
  if (encoder === undefined) return choice;
  if (choice.name === 'content-based') return { ...choice, encoder };
  if (RANKERS.includes(choice.name))
    return { ...choice, content: withEncoder(contentChoice(choice.content), encoder) };
  if (!isPreset(choice.name)) return choice;
  const old = choice.textEmbedder as Choice | undefined;
  return {
    ...choice,
    textEmbedder: { ...(old?.name === 'pretrained' && old), name: 'pretrained', model: encoder },
  };
}

/** The pretrained sentence encoder of a resolved model. */
export function encoderOf({ encoder, content, textEmbedder }: Choice): string | undefined {
  const embedder = textEmbedder as Choice | undefined;
  return (
    embedder?.name === 'pretrained'
      ? embedder.model
      : (content as Choice | undefined)?.name
        ? encoderOf(content as Choice)
        : encoder
  ) as string | undefined;
}

export function buildModel(choice: Choice, registry: Registry, options: ModelOptions): Recommender {
  const { name, ...settings } = choice;
  if (isPreset(name))
    return new NeuralRecommender(new ModelSpec(settings as NeuralSettings, registry, options));
  const create = (inner: Choice): Recommender => buildModel(resolveModel(inner, registry), registry, options);
  return registry
    .choose('model', choice, options.seed)
    .build({ tf, create, backend: options.backend, cacheFolder: options.cacheFolder });
}

export interface RecommenderOptions extends Partial<ModelOptions>, NeuralOverrides {
  /** Your own kinds of parts and models, which can then be chosen by name. */
  parts?: Parts | readonly Parts[];
  /** A pretrained sentence encoder in place of doc2vec: a name on Hugging Face, or a folder. */
  encoder?: string;
  /** The options of a model that is no preset. */
  [option: string]: unknown;
}

/** Every name and option is checked here, before anything is trained. */
export function createRecommender(
  name: PresetName | (string & {}),
  { seed = 1, cacheFolder, backend, parts, ...overrides }: RecommenderOptions = {},
): Recommender {
  const registry = new Registry(parts);
  return buildModel(resolveModel({ ...overrides, name }, registry), registry, {
    seed: checkInteger('seed', seed, 0),
    cacheFolder,
    backend,
  });
}
