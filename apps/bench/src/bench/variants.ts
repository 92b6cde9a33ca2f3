import { checkChoice, InputError, isInputError, readWholeText } from '@newsloom/core';
import {
  isPreset,
  MODEL_NAMES,
  parseOptions,
  settingsOf,
  type ModelName,
  type NeuralOverrides,
  type NeuralSettings,
} from '@newsloom/recommender';
import { parse } from 'node:path';
import { z } from 'zod';

/** A row of the comparison. */
export interface Variant {
  /** Safe in a file name. */
  name: string;
  model: ModelName;
  settings?: NeuralSettings;
}

export interface VariantOptions {
  models?: string;
  config?: string;
  newsEncoder?: string;
  userEncoder?: string;
  predictor?: string;
}

const SLOT_NAMES = ['newsEncoder', 'userEncoder', 'predictor'] as const;
const VARIANT_NAME = /^\w[\w.=-]{0,63}$/;

// The recommender checks what is inside each section.
const sections = Object.fromEntries(
  [...SLOT_NAMES, 'features', 'training'].map((section) => [section, z.unknown().optional()]),
);
const configSchema = z.strictObject({
  ...sections,
  models: z
    .record(z.string(), z.strictObject({ ...sections, preset: z.enum(MODEL_NAMES.filter(isPreset)) }))
    .default({}),
});

type Config = z.output<typeof configSchema>;

async function readConfig(path: string): Promise<Config> {
  const text = await readWholeText(path);
  try {
    const { models, ...shared } = parseOptions('', configSchema, JSON.parse(text));
    settingsOf('nrteh', shared);
    for (const [name, { preset, ...own }] of Object.entries(models)) {
      if (!VARIANT_NAME.test(name) || MODEL_NAMES.includes(name.toLowerCase() as ModelName)) {
        throw new InputError(
          `A variant needs a name of its own, made of letters, digits and . _ = -, not ${JSON.stringify(name)}.`,
        );
      }
      settingsOf(preset, shared, own);
    }
    return { models, ...shared };
  } catch (error) {
    if (!isInputError(error) && !(error instanceof SyntaxError)) throw error;
    throw new InputError(
      `${path}: ${isInputError(error) ? '' : 'expected JSON. '}${(error as Error).message}`,
    );
  }
}

/** The models that a call asks for, checked before any data is read. */
export async function chooseVariants(options: VariantOptions): Promise<Variant[]> {
  const { models, ...shared } = options.config
    ? await readConfig(options.config)
    : { models: {} as Config['models'] };
  const swaps: NeuralOverrides = Object.fromEntries(SLOT_NAMES.map((slot) => [slot, options[slot]]));
  settingsOf('nrteh', swaps);
  const named = Object.keys(models);
  const valid = [...MODEL_NAMES, ...named];
  const asked =
    options.models
      ?.split(',')
      .map((name) => name.trim())
      .filter(Boolean) ?? (named.length > 0 ? named : MODEL_NAMES);
  if (asked.length === 0) throw new InputError(`--models needs a name. Choose from: ${valid.join(', ')}.`);
  const names = asked.map((name) =>
    checkChoice('model', valid.find((known) => known.toLowerCase() === name.toLowerCase()) ?? name, valid),
  );

  const variants = [...new Set(names)].map((name): Variant => {
    const { preset: model = name as ModelName, ...own } = named.includes(name) ? models[name] : {};
    if (!isPreset(model)) return { name, model };
    const configured = settingsOf(model, shared, own);
    const isConfigured =
      !named.includes(name) && JSON.stringify(configured) !== JSON.stringify(settingsOf(model));
    const settings = settingsOf(model, shared, own, swaps);
    const swapped = SLOT_NAMES.filter((slot) => settings[slot].name !== configured[slot].name).map(
      (slot) => settings[slot].name,
    );
    const configName = isConfigured ? [parse(options.config ?? '').name.replace(/[^\w.-]/g, '_')] : [];
    return { name: [name, ...configName, ...swapped].join('+'), model, settings };
  });
  if (SLOT_NAMES.some((slot) => options[slot]) && !variants.some(({ settings }) => settings)) {
    throw new InputError(`Only a neural model has parts to replace, and none is among ${names.join(', ')}.`);
  }
  return variants;
}
