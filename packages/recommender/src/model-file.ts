import {
  InputError,
  isInputError,
  loadArtifact,
  range,
  saveArtifact,
  type Controls,
  type Feedback,
  type Lists,
} from '@newsloom/core';
import { toCalibration, type Calibration } from '@newsloom/metrics';
import {
  buildModel,
  countWords,
  Model,
  resolveModel,
  WordSimilarity,
  type Registry,
  type WordCounts,
} from '@newsloom/models';
import { MutableCatalogue, type CatalogueSnapshot } from './catalogue';
import { NewWords } from './pipeline/new-words';
import { Pipeline } from './pipeline/pipeline';
import { Rules, type Rule } from './pipeline/rules';
import type { Stages } from './pipeline/stages';
import { Readers, type ReadersSnapshot } from './readers';
import { State, type Calibrations, type ModelInfo } from './state';
import { mostClickedBeside } from './replay';

type Line = Pick<Calibration, 'slope' | 'bias'>;

interface Stored extends Record<'main' | 'trending', { snapshot: never }> {
  calibrations?: Calibrations<Line>;
  freshHours: number | null;
  /** Of the titles that training saw. */
  words: WordCounts;
  /** Of whole texts, where training saw more than titles. */
  textWords?: WordCounts;
  rules?: [string, Rule][];
  bookmark?: unknown;
  info: ModelInfo;
  clock: number;
  articles: CatalogueSnapshot;
  readers: ReadersSnapshot;
  /** Feedback whose delay has not passed. */
  pending: (Feedback & { isHeard?: boolean })[];
}

type Version1 = Pick<Stored, 'info' | 'clock' | 'pending'> &
  Record<'main' | 'trending', { snapshot: never } & Line> & {
    shelf: Omit<CatalogueSnapshot, 'removed'> & { hidden: number[] };
    readers: Omit<ReadersSnapshot, 'histories'> & { histories: Lists };
  };

/** Version 1 does not say how fast clicks fall with age. */
const VERSION_1_FRESH_HOURS = 24;

/** Version 1 has one calibration for every list, no times in its histories, and untitled articles among the removed. */
function fromVersion1({ shelf: { hidden, ...catalogue }, readers, ...rest }: Version1): Stored {
  const { articles } = catalogue.catalogue;
  const times = new Float64Array(readers.histories.values.length).fill(-Infinity);
  const given = { model: rest.main, fallback: rest.trending };
  return {
    ...rest,
    calibrations: { given, retrieved: given },
    freshHours: rest.info.trainedUntil > 0 ? VERSION_1_FRESH_HOURS : null,
    words: countWords(articles, range(catalogue.trained)),
    articles: { ...catalogue, removed: hidden.filter((row) => articles.titles[row] !== '') },
    readers: { ...readers, histories: { articles: readers.histories, times } },
  };
}

function mapCalibrations<From, To>(
  { given, retrieved }: Calibrations<From>,
  convert: (from: From) => To,
): Calibrations<To> {
  return {
    given: { model: convert(given.model), fallback: convert(given.fallback) },
    retrieved: { model: convert(retrieved.model), fallback: convert(retrieved.fallback) },
  };
}

const STORED = { kind: 'trained model', version: 2, migrations: { 1: fromVersion1 } };

export async function saveState(path: string, state: State, controls: Controls): Promise<void> {
  const { info, clock, calibrations, pipeline } = state;
  const unheard = new Set(state.unheard?.pending);
  const stored: Stored = {
    info,
    clock,
    main: { snapshot: await state.model.snapshot(controls) },
    trending: { snapshot: await pipeline.fallback.snapshot() },
    calibrations: calibrations && mapCalibrations(calibrations, ({ slope, bias }) => ({ slope, bias })),
    freshHours: pipeline.parts.freshHours,
    words: pipeline.parts.newWords.known,
    textWords:
      pipeline.parts.text.known.words === pipeline.parts.newWords.known.words
        ? undefined
        : pipeline.parts.text.known,
    rules: [...pipeline.parts.rules.byId],
    bookmark: state.bookmark,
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
  { backend, stages }: { backend?: string; stages: Stages },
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
  const mostClicked = mostClickedBeside(model);
  mostClicked.restore(stored.trending.snapshot, catalogue.data);
  const { articles } = catalogue.data;
  const pipeline = new Pipeline({
    ...{ catalogue: catalogue.data, removed: catalogue.removed, model, mostClicked, stages },
    newWords: new NewWords(articles, stored.words, range(articles.ids.length).subarray(catalogue.trained)),
    text: WordSimilarity.of(articles, stored.textWords ?? { ...stored.words, isOfText: true }),
    rules: new Rules((id) => catalogue.find(id), stored.rules),
    freshHours: stored.freshHours,
    seed: info.seed,
  });
  const calibrations = stored.calibrations && mapCalibrations(stored.calibrations, toCalibration);
  const state = new State(info, pipeline, calibrations, catalogue, new Readers(stored.readers), clock);
  state.bookmark = stored.bookmark;
  for (const { isHeard, ...feedback } of stored.pending) state.record(feedback, isHeard);
  return state;
}
