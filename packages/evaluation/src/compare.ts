import { InputError, parseOptions, type Dataset, type Recommender } from '@newsloom/core';
import { suspicionsOf } from '@newsloom/datasets';
import { Registry, type NeuralOverrides, type Parts } from '@newsloom/models';
import { analyse, meanOver, type Analysis, type Standing } from './analysis/analysis';
import { LIST_METRICS, type ListMetrics } from './analysis/lists';
import { Statistics } from './analysis/statistics';
import { withPaths } from './context';
import { prefixErrors } from './errors';
import { runExperiment, type Experiment } from './experiment';
import { withLinkedEntities } from './linking';
import { RANK_METRICS } from './measure';
import { compareSchema, type CompareOptions, type CustomEntry, type Entry } from './options';
import { SCORE_METRICS, type Metric } from './run';
import { checkRowName, variantsOf, type Variant } from './variants';

/** A model's interval and p-value, with each metric and its time in `seconds` as means over its seeds. */
export type LeaderboardRow = Standing & Record<Metric | keyof ListMetrics | 'seconds', number>;

export interface CompareResults
  extends Omit<Analysis, 'leaderboard' | 'examples' | 'map'>, Pick<Experiment, 'searches' | 'failures'> {
  leaderboard: LeaderboardRow[];
  /** What was found while the data was read and split. */
  notes: string[];
  /** Signs of a leak or a flaw in the data. */
  suspicions: string[];
}

/** Registers an entry's `create` as a kind of model, whose options are the entry's settings and search keys. */
function partsOf({ name, create, search, ...settings }: Entry): Parts[] {
  if (!create) return [];
  const searched = Object.keys({ ...search?.grid, ...search?.random }).map((path) => [path.split('.')[0]]);
  const defaults = { ...Object.fromEntries(searched), ...settings };
  const build = (_: unknown, options: { seed: number }): Recommender => {
    const model = (create as CustomEntry['create'])(options);
    if (typeof model?.fit !== 'function' || typeof model.score !== 'function')
      throw new InputError('create must return an object with the functions fit and score.');
    return model as Recommender;
  };
  return [{ models: { [name]: { defaults, build } } }];
}

function variantsOfEntries(entries: Entry[], shared: NeuralOverrides, parts: Parts[]): Variant[] {
  const { modelNames } = new Registry(parts);
  return entries.flatMap(({ name, create, preset = name, ...definition }, index) => {
    // A known model's name may stand only for that model, unchanged.
    const isKnownModel = create || (name === preset && Object.keys(definition).length === 0);
    checkRowName(name, [
      ...(isKnownModel ? [] : modelNames),
      ...entries.slice(0, index).map(({ name }) => name),
    ]);
    return prefixErrors(name, () => variantsOf(name, { preset, ...definition }, { shared, parts }));
  });
}

function withMeans(standing: Standing, analysis: Analysis): LeaderboardRow {
  const metrics = Object.keys({ ...RANK_METRICS, ...SCORE_METRICS, ...LIST_METRICS }) as Metric[];
  const means = metrics.map((metric) => [
    metric,
    meanOver(analysis, standing.model, ({ test, lists }) => ({ ...test, ...lists })[metric]),
  ]);
  const seconds = meanOver(
    analysis,
    standing.model,
    ({ seconds: { features, fit, score } }) => features + fit + score,
  );
  return { ...standing, ...Object.fromEntries(means), seconds };
}

/** Splits the data set by time, trains each model with each seed, and compares them on the test part. */
export async function compareModels(dataset: Dataset, options: CompareOptions): Promise<CompareResults> {
  const { models, settings, ...rest } = parseOptions('', compareSchema, options);
  if (!dataset?.catalogue)
    throw new InputError('Expected a data set, as from "await datasetFrom(…)" or "await readDataset(…)".');
  const parts: Parts[] = [rest.parts, models.flatMap(partsOf)].flat();
  const variants = variantsOfEntries(models, settings, parts);
  const files: string[] = [];
  for (const variant of variants) withPaths(variant.settings, (path) => files.push(path));

  const experiment = await runExperiment(
    () => withLinkedEntities(dataset),
    () => variants,
    // Workers cannot load this program's code, whatever its version.
    { ...rest, command: 'bench', parts, files, codeVersion: rest.queue ? undefined : rest.codeVersion },
  );
  const { context, searches, failures } = experiment;
  // A run in this process has thrown already, so this is a worker's.
  const [failure] = rest.keepGoing ? [] : failures;
  if (failure) throw new (failure.isInputError ? InputError : Error)(`${failure.model}: ${failure.message}`);
  rest.signal?.throwIfAborted();

  const analysis = await analyse(experiment, new Statistics(experiment));
  const { lead, leaderboard, comparisons, slices, runs, replay } = analysis;
  return {
    leaderboard: leaderboard.map((standing) => withMeans(standing, analysis)),
    ...{ lead, comparisons, slices, runs, replay, searches, failures },
    notes: context.dataset.notes,
    suspicions: suspicionsOf(context.dataset, context.split),
  };
}
