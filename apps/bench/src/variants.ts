import { checkChoice, InputError } from '@newsloom/core';
import { checkRowName, prefixErrors, variantsOf, type Variant } from '@newsloom/evaluation';
import { encoderOf, isPreset, RANKERS, NETWORK_SLOTS, Registry, settingsOf } from '@newsloom/models';
import { parse } from 'node:path';
import type { Config } from './config';
import type { VariantOptions } from './options';

/** These show each kind of model on the generated newsroom within a minute. */
const QUICK_MODELS = [
  'boosted-live',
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

function parseModelNames(given: string, valid: string[]): string[] {
  const asked = given
    .split(',')
    .map((name) => name.trim())
    .filter(Boolean);
  if (asked.length === 0) throw new InputError(`--models needs a name. Choose from: ${valid.join(', ')}.`);
  return asked.map((name) =>
    checkChoice('model', valid.find((known) => known.toLowerCase() === name.toLowerCase()) ?? name, valid),
  );
}

/** The models that the arguments and the config file ask for, checked before any data is read. */
export function chooseVariants(options: VariantOptions, { models, shared, parts }: Config): Variant[] {
  const { modelNames } = new Registry(parts);
  const swaps = Object.fromEntries(NETWORK_SLOTS.map((slot) => [slot, options[slot]]));
  // Refuses an unknown part, also when no neural model is chosen.
  settingsOf('nrteh', [swaps], parts);
  const sharedName = parse(options.config ?? '').name.replace(/[^\w.-]/g, '_');
  const named = Object.keys(models);
  const build = (name: string): Variant[] =>
    prefixErrors(`${options.config}: for ${name}`, () =>
      variantsOf(name, named.includes(name) ? models[name] : { preset: name }, {
        shared,
        sharedName,
        swaps,
        encoder: options.encoder,
        parts,
      }),
    );
  named.forEach((name, index) => {
    prefixErrors(`${options.config}`, () => checkRowName(name, [...modelNames, ...named.slice(0, index)]));
    build(name);
  });

  const valid = [...modelNames, ...named];
  const isAll = options.models?.trim().toLowerCase() === 'all';
  const defaults =
    named.length > 0 ? named : options.data === undefined && !options.config ? QUICK_MODELS : modelNames;
  const names = isAll
    ? valid
    : options.models === undefined
      ? defaults
      : parseModelNames(options.models, valid);
  const variants = [...new Set(names)].flatMap(build);
  if (
    NETWORK_SLOTS.some((slot) => options[slot]) &&
    !variants.some(({ model }) => isPreset(model) || RANKERS.includes(model))
  )
    throw new InputError(`Only a neural model has parts to replace, and none is among ${names.join(', ')}.`);
  if (
    options.encoder !== undefined &&
    !variants.some(({ model, settings }) => encoderOf({ ...settings, name: model }))
  )
    throw new InputError(
      `--encoder needs a model that has text vectors, and none is among ${names.join(', ')}.`,
    );
  return variants.map((variant) => ({
    ...variant,
    isOptional:
      (isAll || options.models === undefined) && variant.name.replace('+pretrained', '') === variant.model,
  }));
}
