import {
  InputError,
  isInputError,
  loadArtifact,
  saveArtifact,
  type Controls,
  type Feedback,
  type Lists,
} from '@newsloom/core';
import { toCalibration } from '@newsloom/metrics';
import { buildModel, Model, resolveModel, type Registry } from '@newsloom/models';
import { MutableCatalogue, type CatalogueSnapshot } from './catalogue';
import { Readers, type ReadersSnapshot } from './readers';
import { State, type ModelInfo } from './state';
import { trendingBeside } from './training';

interface Stored extends Record<'main' | 'trending', { snapshot: never; slope: number; bias: number }> {
  info: ModelInfo;
  clock: number;
  articles: CatalogueSnapshot;
  readers: ReadersSnapshot;
  /** Feedback whose delay has not passed. */
  pending: (Feedback & { isHeard?: boolean })[];
}

type Version1 = Omit<Stored, 'articles' | 'readers'> & {
  shelf: Omit<CatalogueSnapshot, 'removed'> & { hidden: number[] };
  readers: Omit<ReadersSnapshot, 'histories'> & { histories: Lists };
};

/** Version 1 has no times in its histories, and lists removed articles together with those that have no title. */
function fromVersion1({ shelf: { hidden, ...articles }, readers, ...rest }: Version1): Stored {
  const times = new Float64Array(readers.histories.values.length).fill(-Infinity);
  return {
    ...rest,
    articles: {
      ...articles,
      removed: hidden.filter((row) => articles.catalogue.articles.titles[row] !== ''),
    },
    readers: { ...readers, histories: { articles: readers.histories, times } },
  };
}

const STORED = { kind: 'trained model', version: 2, migrations: { 1: fromVersion1 } };

export async function saveState(path: string, state: State, controls: Controls): Promise<void> {
  const { info, clock, calibrations } = state;
  const unheard = new Set(state.unheard?.pending);
  const stored: Stored = {
    info,
    clock,
    main: { ...calibrations.main, snapshot: await state.model.snapshot(controls) },
    trending: { ...calibrations.trending, snapshot: await state.fallback.snapshot() },
    articles: state.catalogue.snapshot(),
    readers: state.readers.snapshot(),
    pending: state.activity.delayed.pending.map((feedback) => ({
      ...feedback,
      isHeard: !unheard.has(feedback),
    })),
  };
  await saveArtifact(path, STORED, stored, { isPrivate: true });
}

/** The file names its parts, and only the registry can turn a name into code. */
export async function loadState(
  path: string,
  registry: Registry,
  backend: string | undefined,
  controls: Controls,
): Promise<State> {
  const { info, clock, ...stored } = await loadArtifact<Stored>(path, STORED);
  let model: Model;
  try {
    model = new Model(
      buildModel(resolveModel(info.settings, registry), registry, { seed: info.seed, backend }),
      info.settings.name,
    );
  } catch (error) {
    if (!isInputError(error)) throw error;
    throw new InputError(
      `${path}: the model needs a part that was not passed in. Give its module in --config, or as { parts }. ${error.message}`,
    );
  }
  const catalogue = new MutableCatalogue(stored.articles);
  await model.restore(stored.main.snapshot, catalogue.data, controls);
  const trending = trendingBeside(model);
  trending.restore(stored.trending.snapshot);
  const calibrations = { main: toCalibration(stored.main), trending: toCalibration(stored.trending) };
  const state = new State(info, model, trending, calibrations, catalogue, new Readers(stored.readers), clock);
  for (const { isHeard, ...feedback } of stored.pending) state.record(feedback, isHeard);
  return state;
}
