import { InputError, quote } from '@newsloom/core';
import {
  contentChoice,
  createRecommender,
  encoderOf,
  isPreset,
  Registry,
  resolveModel,
  withEncoder,
  RANKERS,
  NETWORK_SLOTS,
  SAFE_NAME,
  settingsOf,
  type NeuralOverrides,
  type NeuralSettings,
  type Parts,
  type PresetName,
} from '@newsloom/models';
import { trialsOf, withValues, type Search, type SearchPoint } from './search';

/** A model with all its settings: one row of the comparison, or one trial of a search. */
export interface Variant {
  /** Safe in a file name. */
  name: string;
  model: string;
  settings?: NeuralSettings | Record<string, unknown>;
  parts: Parts[];
  /** If the data lacks its input, it is left out with a note instead of being refused. */
  isOptional?: boolean;
  /** Set for a trial of the search for the row named `of`. */
  trial?: { of: string; values: SearchPoint };
}

/** A known model's name, any settings to change, and optionally a search. */
export interface ModelDefinition {
  preset: string;
  search?: Search;
  [setting: string]: unknown;
}

/** What applies to every model of an experiment. */
interface CommonSettings {
  /** Settings for every neural model, which a model's own settings override. */
  shared: NeuralOverrides;
  /** Parts that replace those of every neural model. The row is then named like `nrteh+mean`. */
  swaps?: NeuralOverrides;
  /** A pretrained sentence encoder for every model that has text vectors. The row is then named like `nrteh+pretrained`. */
  encoder?: string;
  /** Added to the name of a preset that `shared` changes. */
  sharedName?: string;
  parts: Parts[];
}

function neuralVariant(
  name: string,
  model: PresetName,
  overrides: NeuralOverrides,
  { shared, swaps = {}, sharedName, parts }: CommonSettings,
): Variant {
  // The swaps are also the first layer, so that a section without a name sets the options of the new part.
  const settings = settingsOf(model, [swaps, shared, overrides, swaps], parts);
  const isChangedPreset =
    name === model && JSON.stringify(settings) !== JSON.stringify(settingsOf(model, [swaps], parts));
  const nameIn = (choice: NeuralOverrides['predictor']): string | undefined =>
    typeof choice === 'string' ? choice : choice?.name;
  const swapped = NETWORK_SLOTS.filter(
    (slot) =>
      settings[slot].name !==
      (nameIn(overrides[slot]) ?? nameIn(shared[slot]) ?? settingsOf(model)[slot].name),
  );
  const suffix = isChangedPreset && sharedName !== undefined ? [sharedName] : [];
  return {
    name: [name, ...suffix, ...swapped.map((slot) => settings[slot].name)].join('+'),
    model,
    settings,
    parts,
  };
}

/** One variant, or one for each trial of a search. Every setting is checked, and no data is needed. */
export function variantsOf(name: string, definition: ModelDefinition, common: CommonSettings): Variant[] {
  const { parts } = common;
  const { preset: model, search, ...given } = definition;
  const variantWith = (all: SearchPoint): Variant => {
    // A neural model's own settings know an encoder only as a text embedder.
    const { encoder, ...rest } = all;
    const isShort = typeof encoder === 'string' && (isPreset(model) || RANKERS.includes(model));
    const variant = plainVariant(isShort ? rest : all);
    const plain = { ...variant.settings, name: model };
    const changed = withEncoder(plain, isShort ? encoder : common.encoder);
    if (encoderOf(changed) === encoderOf(plain)) return variant;
    const settings: Record<string, unknown> = resolveModel(changed, new Registry(parts));
    delete settings.name;
    return { ...variant, name: isShort ? variant.name : `${variant.name}+pretrained`, settings };
  };
  const plainVariant = (overrides: SearchPoint): Variant => {
    if (isPreset(model)) return neuralVariant(name, model, overrides, common);
    createRecommender(model, { ...overrides, parts }).dispose?.();
    const { name: inner, ...settings } = contentChoice(overrides.content);
    if (RANKERS.includes(model) && isPreset(inner)) {
      // What applies to every neural model applies to the wrapped one.
      const content = neuralVariant(name === model ? inner : name, inner, settings, common);
      return {
        ...content,
        name: content.name.replace(/^[^+]+/, name),
        model,
        settings: { ...overrides, content: { name: inner, ...content.settings } },
      };
    }
    return { name, model, settings: Object.keys(overrides).length > 0 ? overrides : undefined, parts };
  };
  if (!search) return [variantWith(given)];
  const of = variantWith(given).name;
  return trialsOf(search).map((values, index) => ({
    ...variantWith(withValues(given, values)),
    name: `${of}+trial${index + 1}`,
    trial: { of, values },
  }));
}

/** Refuses a name that is unsafe in a file name, or already taken. Some file systems ignore case, so this does too. */
export function checkRowName(name: string, taken: string[]): void {
  if (!SAFE_NAME.test(name) || taken.some((other) => other.toLowerCase() === name.toLowerCase()))
    throw new InputError(
      `A row needs a name of its own, made of letters, digits and . _ = -, not ${quote(name)}.`,
    );
}
