import { parseOptions } from '@newsloom/core';
import { z } from 'zod';
import { MIN_HOPS } from './entities';
import { GRAPH_EMBEDDERS } from './graph-embedders';
import type { FeatureSpec } from './job';
import { checkKind, chooseKind, type Kinds } from './kind';
import { featureSettings } from './settings';
import { TEXT_EMBEDDERS } from './text-embedders';
import { CLUSTERERS, REDUCERS } from './topic-steps';

const KINDS: Record<string, Kinds> = {
  textEmbedder: TEXT_EMBEDDERS,
  reducer: REDUCERS,
  clusterer: CLUSTERERS,
  graphEmbedder: GRAPH_EMBEDDERS,
};
const choice = (
  name: string,
): z.ZodPrefault<z.ZodObject<{ name: z.ZodDefault<z.ZodString> }, z.core.$loose>> =>
  z.looseObject({ name: z.string().default(name) }).prefault({});
const specOptions = z.strictObject({
  textEmbedder: choice('doc2vec'),
  reducer: choice('umap'),
  clusterer: choice('hdbscan'),
  graphEmbedder: choice('transe'),
  features: featureSettings.prefault({}),
  hops: z.int().min(0).default(MIN_HOPS),
  seed: z.int().min(0).default(1),
  cacheFolder: z.string().optional(),
});

/** A spec made of our own embedders, for features without a model. */
export function featureSpec(given: z.input<typeof specOptions> = {}): FeatureSpec {
  const { features: settings, hops, seed, cacheFolder, ...choices } = parseOptions('', specOptions, given);
  const parts = Object.entries(choices).map(([slot, chosen]) => [
    slot,
    chooseKind(KINDS[slot], checkKind(slot, KINDS[slot], chosen), seed, true),
  ]);
  return { ...Object.fromEntries(parts), settings, hops, seed, cacheFolder };
}
