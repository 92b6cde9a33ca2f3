import { checkChoice, InputError, quote } from '@newsloom/core';
import {
  contentChoice,
  createRecommender,
  isPreset,
  LIVE_MODEL,
  NETWORK_SLOTS,
  Registry,
  SAFE_NAME,
  settingsOf,
  type NeuralOverrides,
  type NeuralSettings,
  type Parts,
  type PresetName,
} from '@newsloom/models';
import { parse } from 'node:path';
import { within, type Config } from '../config';
import { trialsOf, withValues, type Values } from './search';

/** A row of the comparison. */
export interface Variant {
  /** Safe in a file name. */
  name: string;
  model: string;
  settings?: NeuralSettings | Record<string, unknown>;
  parts: Parts[];
  /** Nobody asked for it by name, so it is left out where the data lacks its input. */
  isOptional?: boolean;
  /** It is one point of the search for the row named `of`. */
  trial?: { of: string; values: Values };
}

export interface VariantOptions {
  data?: string;
  models?: string;
  config?: string;
  newsEncoder?: string;
  userEncoder?: string;
  predictor?: string;
}

/** These show each kind of model on the generated newsroom within a minute. */
const QUICK_MODELS = [
  'nrteh',
  'nrteh-paper',
  'nrteh-live',
  'trending',
  'dkn',
  'ripplenet',
  'deepfm',
  'tf-idf',
  'popular',
  'random',
];

/** `swaps` come first too, so that a section without a name sets the options of the part that is swapped in. */
function neuralVariant(
  name: string,
  model: PresetName,
  own: NeuralOverrides,
  config: Config,
  options: VariantOptions,
): Variant {
  const { shared, parts } = config;
  const swaps = swapsOf(options);
  const settings = settingsOf(model, [swaps, shared, own, swaps], parts);
  const isConfigured =
    name === model && JSON.stringify(settings) !== JSON.stringify(settingsOf(model, [swaps], parts));
  const nameIn = (choice: NeuralOverrides['predictor']): string | undefined =>
    typeof choice === 'string' ? choice : choice?.name;
  const swapped = NETWORK_SLOTS.filter(
    (slot) =>
      settings[slot].name !== (nameIn(own[slot]) ?? nameIn(shared[slot]) ?? settingsOf(model)[slot].name),
  );
  const configName = isConfigured ? [parse(options.config ?? '').name.replace(/[^\w.-]/g, '_')] : [];
  return {
    name: [name, ...configName, ...swapped.map((slot) => settings[slot].name)].join('+'),
    model,
    settings,
    parts,
  };
}

function swapsOf(options: VariantOptions): NeuralOverrides {
  return Object.fromEntries(NETWORK_SLOTS.map((slot) => [slot, options[slot]]));
}

function variantsOf(name: string, config: Config, options: VariantOptions): Variant[] {
  const { parts, models } = config;
  const { preset: model, search, ...given } = Object.hasOwn(models, name) ? models[name] : { preset: name };
  const variantWith = (own: Values): Variant => {
    if (isPreset(model)) return neuralVariant(name, model, own, config, options);
    createRecommender(model, { ...own, parts }).dispose?.();
    const { name: inner, ...settings } = contentChoice(own.content);
    if (model === LIVE_MODEL && isPreset(inner)) {
      // What applies to every neural model applies to the wrapped one.
      const content = neuralVariant(name === model ? inner : name, inner, settings, config, options);
      return {
        ...content,
        name: content.name.replace(/^[^+]+/, name),
        model,
        settings: { ...own, content: { name: inner, ...content.settings } },
      };
    }
    return { name, model, settings: Object.keys(own).length > 0 ? own : undefined, parts };
  };
  if (!search) return [variantWith(given)];
  const of = variantWith(given).name;
  return trialsOf(search).map((values, at) => ({
    ...variantWith(withValues(given, values)),
    name: `${of}+trial${at + 1}`,
    trial: { of, values },
  }));
}

function namesAsked(given: string, valid: string[]): string[] {
  const asked = given
    .split(',')
    .map((name) => name.trim())
    .filter(Boolean);
  if (asked.length === 0) throw new InputError(`--models needs a name. Choose from: ${valid.join(', ')}.`);
  return asked.map((name) =>
    checkChoice('model', valid.find((known) => known.toLowerCase() === name.toLowerCase()) ?? name, valid),
  );
}

/** Names become file names, which on some systems ignore case. */
export function checkRowName(name: string, taken: string[]): void {
  if (!SAFE_NAME.test(name) || taken.some((other) => other.toLowerCase() === name.toLowerCase()))
    throw new InputError(
      `A row needs a name of its own, made of letters, digits and . _ = -, not ${quote(name)}.`,
    );
}

/** The models that a call asks for, checked before any data is read. */
export function chooseVariants(options: VariantOptions, config: Config): Variant[] {
  const { modelNames } = new Registry(config.parts);
  settingsOf('nrteh', [swapsOf(options)], config.parts);
  const named = Object.keys(config.models);
  const build = (name: string): Variant[] =>
    within(`${options.config}: for ${name}`, () => variantsOf(name, config, options));
  named.forEach((name, index) => {
    within(`${options.config}`, () => checkRowName(name, [...modelNames, ...named.slice(0, index)]));
    build(name);
  });

  const valid = [...modelNames, ...named];
  const isAll = options.models?.trim().toLowerCase() === 'all';
  const usual =
    named.length > 0 ? named : options.data === undefined && !options.config ? QUICK_MODELS : modelNames;
  const names = isAll ? valid : options.models === undefined ? usual : namesAsked(options.models, valid);
  const variants = [...new Set(names)].flatMap(build);
  if (
    NETWORK_SLOTS.some((slot) => options[slot]) &&
    !variants.some(({ model }) => isPreset(model) || model === LIVE_MODEL)
  )
    throw new InputError(`Only a neural model has parts to replace, and none is among ${names.join(', ')}.`);
  return variants.map((variant) => ({
    ...variant,
    isOptional: (isAll || options.models === undefined) && variant.name === variant.model,
  }));
}
