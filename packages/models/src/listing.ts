import { z } from 'zod';
import { isPreset, settingsOf } from './create';
import { featureSettings, schemaOf } from '@newsloom/features';
import type { NeuralSettings } from './neural/settings';
import { trainingSettings } from './neural/training-settings';
import { Registry, type Parts } from './parts/registry';
import { SLOTS, type Slot } from './parts/slots';

export interface OptionListing {
  /** Absent where the option is required, or follows from the data. */
  default?: unknown;
  choices?: unknown[];
}

export interface KindListing {
  summary?: string;
  needs?: string;
  options: Record<string, OptionListing>;
}

export interface Listing {
  /** A preset has `settings`. */
  models: Record<string, KindListing | { settings: NeuralSettings }>;
  parts: Record<Slot, Record<string, KindListing>>;
  /** By their paths, such as `training.epochs`. */
  settings: Record<string, OptionListing>;
}

function optionsOf(schema: z.ZodObject): Record<string, OptionListing> {
  const flatten = (
    { properties = {} }: z.core.JSONSchema.JSONSchema,
    prefix: string,
  ): [string, OptionListing][] =>
    Object.entries(properties as Record<string, z.core.JSONSchema.JSONSchema>).flatMap(([key, option]) =>
      option.properties
        ? flatten(option, `${prefix}${key}.`)
        : [[prefix + key, { default: option.default, choices: option.enum }]],
    );
  return Object.fromEntries(flatten(z.toJSONSchema(schema, { unrepresentable: 'any' }), ''));
}

/** Every model, part and option that can be chosen. */
export function listChoices(parts?: Parts | readonly Parts[]): Listing {
  const registry = new Registry(parts);
  const kindsAt = (place: Slot | 'model'): Record<string, KindListing> =>
    Object.fromEntries(
      Object.entries(registry.kinds(place)).map(([name, kind]) => [
        name,
        { summary: kind.summary, needs: kind.needs, options: optionsOf(schemaOf(kind)) },
      ]),
    );
  const presets = registry.modelNames.filter(isPreset).map((name) => [name, { settings: settingsOf(name) }]);
  return {
    models: { ...Object.fromEntries(presets), ...kindsAt('model') },
    parts: Object.fromEntries(SLOTS.map((slot) => [slot, kindsAt(slot)])) as Listing['parts'],
    settings: optionsOf(z.object({ features: featureSettings, training: trainingSettings })),
  };
}
