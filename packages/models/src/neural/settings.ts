import { parseOptions } from '@newsloom/core';
import { z } from 'zod';
import { featureSettings, type Choice } from '@newsloom/features';
import { SLOTS, type Slot } from '../parts/slots';
import { trainingSettings } from './training-settings';

/** A name, or an object of options with or without one. */
const partChange = z
  .union([z.string().transform((name) => ({ name })), z.looseObject({ name: z.string().optional() })])
  .optional();

const neuralSettings = z.strictObject({
  ...(Object.fromEntries(SLOTS.map((slot) => [slot, partChange])) as Record<Slot, typeof partChange>),
  features: featureSettings.prefault({}),
  training: trainingSettings.prefault({}),
});

export type NeuralOverrides = z.input<typeof neuralSettings>;
export type NeuralSettings = Omit<z.output<typeof neuralSettings>, Slot> & Record<Slot, Choice>;

const DEFAULT_PARTS: NeuralOverrides = {
  textEmbedder: 'doc2vec',
  reducer: 'umap',
  clusterer: 'hdbscan',
  graphEmbedder: 'transe',
};

function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function overlay(base: unknown, changes: unknown): unknown {
  if (!isPlainObject(base) || !isPlainObject(changes)) return changes === undefined ? base : changes;
  return Object.fromEntries(
    Object.keys({ ...base, ...changes }).map((key) => [key, overlay(base[key], changes[key])]),
  );
}

/** Applies each layer in turn, a preset first. A part that is swapped for another leaves its options behind. */
export function resolveSettings(
  layers: NeuralOverrides[],
  registry: { check(slot: Slot, choice: Choice): Choice },
): NeuralSettings {
  const parsed = [DEFAULT_PARTS, ...layers].map((layer) => parseOptions('', neuralSettings, layer));
  const parts = SLOTS.map((slot) => {
    const choice = parsed.reduce<Choice>(
      (before, { [slot]: change }) => {
        const name = change?.name ?? before.name;
        return { ...(name === before.name && before), ...change, name };
      },
      { name: '' },
    );
    return [slot, registry.check(slot, choice)];
  });
  const { features, training } = parseOptions('', neuralSettings, layers.reduce<unknown>(overlay, {}));
  return { ...Object.fromEntries(parts), features, training };
}
