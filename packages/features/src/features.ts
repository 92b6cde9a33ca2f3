import {
  checkChoice,
  setLists,
  setRows,
  type Articles,
  type Controls,
  type Lists,
  type Vectors,
} from '@newsloom/core';
import { knowledge } from './entities';
import type { Computed, Featurizer, FittedFeatures, NewRows } from './featurizer';
import type { FeatureJob, FeatureSpec } from './job';
import type { FeatureName, Kind, Options } from './kind';
import { mentions } from './mentions';
import { topics } from './topics';
import { tfIdf, words } from './words';

/** Each comes after those that it needs. */
const FEATURIZERS: Record<FeatureName, Featurizer> = { words, topics, knowledge, tfIdf, mentions };
export const FEATURE_NAMES = Object.keys(FEATURIZERS) as FeatureName[];

export function featuresUsed({ uses = [] }: Kind, options: Options): FeatureName[] {
  return (typeof uses === 'function' ? uses(options) : uses).map((name) =>
    checkChoice('feature', name, FEATURE_NAMES),
  );
}

/** Computes the `used` features, and those that they need. */
export async function fitFeatures(job: FeatureJob, used: Iterable<FeatureName>): Promise<FittedFeatures> {
  job.wanted = [...used].flatMap((name) => [name, ...(FEATURIZERS[name].needs ?? [])]);
  const fitted = { computed: {} as Computed };
  for (const name of FEATURE_NAMES) if (job.wanted.includes(name)) await FEATURIZERS[name].fit(job, fitted);
  return fitted;
}

/** Writes the features of `articles` at `rows` of the tables, in place. If it throws, nothing has changed. */
export async function updateFeatures(
  fitted: FittedFeatures,
  articles: Articles,
  rows: Int32Array,
  spec: FeatureSpec,
  controls: Controls,
): Promise<void> {
  const changes: NewRows[] = [];
  for (const name of FEATURE_NAMES)
    if (fitted.computed[name])
      changes.push(...(await FEATURIZERS[name].transform(articles, fitted, spec, controls)));
  for (const [table, changed] of changes)
    if ('offsets' in table) setLists(table, changed as Lists, rows);
    else setRows(table, changed as Vectors, rows);
}
