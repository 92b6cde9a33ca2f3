import {
  checkChoice,
  evenSample,
  InputError,
  listAt,
  listCount,
  outcomesOf,
  range,
  selectImpressions,
  Stage,
  type Catalogue,
  type Controls,
  type FitReport,
  type Impressions,
  type Lists,
  type Recommender,
  type Requests,
  type TrainingData,
} from '@newsloom/core';
import { meanAuc } from '@newsloom/metrics';
import { blend, sharesOf } from './blend';
import { MODELS, optionsOf, SEMANTIC_NAMES, type Definition, type SemanticName } from './models';
import type { Parameters, Reader, Reason, Scorer } from './scorer';
import { semanticSettings, type SemanticOptions, type SemanticSettings } from './settings';
import { checkNeed, Sources, type SourceData } from './sources/sources';

/** Parameters are fitted on an even sample of this many validation impressions. */
const MAX_FITTING_IMPRESSIONS = 1500;
const REQUESTS_PER_SLICE = 32;
const SHARES = [0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9];
const NONE = new Int32Array();

/** Requests that may also have each reader's tags, as concepts. */
export type TaggedRequests = Requests & { tags?: Lists };

export type SemanticSnapshot = Omit<SourceData, 'catalogue'> & { parameters: Parameters };

/** Tries each value of each parameter in turn, and keeps what does better. */
async function coordinateAscent(
  start: Parameters,
  grid: Record<string, unknown[]>,
  aucOf: (parameters: Parameters) => Promise<number>,
): Promise<Parameters> {
  if (Object.keys(grid).length === 0) return start;
  let best = { parameters: start, auc: await aucOf(start) };
  for (const [key, values] of Object.entries(grid)) {
    const tried = best.parameters[key];
    for (const value of values.filter((value) => value !== tried)) {
      const parameters = { ...best.parameters, [key]: value };
      const auc = await aucOf(parameters);
      if (auc > best.auc) best = { parameters, auc };
    }
  }
  return best.parameters;
}

/** One of the survey's models, on a catalogue's rows. */
export class SemanticRecommender implements Recommender {
  /** The defaults and the given options; after `fit`, the fitted values. */
  parameters: Parameters;
  sources?: Sources;
  private readonly definition: Definition;
  private readonly settings: SemanticSettings;
  private scorers?: Scorer[];

  constructor(
    readonly name: SemanticName,
    options: SemanticOptions = {},
  ) {
    this.definition = MODELS[checkChoice('semantic model', name, SEMANTIC_NAMES)];
    this.settings = semanticSettings(name, options);
    this.parameters = { ...optionsOf(name).defaults, ...this.settings.given };
  }

  async check({ catalogue }: Pick<TrainingData, 'catalogue'>): Promise<void> {
    for (const { needs } of this.definition.components)
      await checkNeed(needs, catalogue, this.settings.sources);
  }

  /** Without a validation part, the parameters keep their defaults. */
  async fit(
    data: SourceData & Partial<Pick<TrainingData, 'validation'>>,
    controls: Controls = {},
  ): Promise<FitReport> {
    const began = performance.now();
    await this.check(data);
    const sources = this.sourcesOf(data, controls);
    this.parameters = { ...optionsOf(this.name).defaults, ...this.settings.given };
    await this.build(sources, this.parameters);
    const built = performance.now();
    if (data.validation) {
      await this.fitParameters(sources, data.validation, controls);
      await this.build(sources, this.parameters);
    }
    const countsInCorpus = this.name.startsWith('bing') && !this.settings.sources.coOccurrence;
    return {
      featureSeconds: (built - began) / 1000 + sources.savedSeconds,
      fitSeconds: (performance.now() - built) / 1000,
      notes: countsInCorpus
        ? ["Entities are counted together in the articles, in place of Bing's page counts."]
        : [],
      fitted: this.parameters,
    };
  }

  async score(requests: TaggedRequests, controls: Controls = {}): Promise<Float32Array> {
    return (await this.scoreInDetail(requests, controls)).scores;
  }

  async scoreInDetail(
    requests: TaggedRequests,
    controls: Controls = {},
  ): Promise<{ scores: Float32Array; hasOpinion: Uint8Array }> {
    const parts: Float32Array[] = [];
    for (const scorer of this.built()) parts.push(await this.run(scorer, requests, controls));
    const active = parts.filter((_, index) => sharesOf(this.definition, this.parameters)[index] > 0);
    return {
      scores: blend(this.definition, this.parameters, parts, requests.candidates.offsets),
      hasOpinion: new Uint8Array(parts[0].length).map((_, index) =>
        Number(active.some((part) => !Number.isNaN(part[index]))),
      ),
    };
  }

  /** The reasons for an article's score in one of the requests, by falling weight. */
  explain(requests: TaggedRequests, request: number, article: number): Reason[] {
    const merged = new Map<string, Reason>();
    sharesOf(this.definition, this.parameters).forEach((share, index) => {
      const reasons: Reason[] = [];
      if (share > 0) this.built()[index](this.readerAt(requests, request))(article, reasons);
      for (const reason of reasons) {
        const key = String(reason.ids);
        merged.set(key, { ...reason, weight: share * reason.weight + (merged.get(key)?.weight ?? 0) });
      }
    });
    return [...merged.values()].sort((left, right) => right.weight - left.weight);
  }

  snapshot(): SemanticSnapshot {
    this.built();
    const { data, titleSynsets } = this.sources as Sources;
    return {
      parameters: this.parameters,
      fittable: data.fittable,
      train: data.train,
      synsets: titleSynsets?.toLists(),
    };
  }

  restore(
    { parameters, ...data }: SemanticSnapshot,
    catalogue: Catalogue,
    controls: Controls = {},
  ): Promise<void> {
    return this.build(this.sourcesOf({ ...data, catalogue }, controls), parameters);
  }

  /**
   * Takes in the new or replaced articles at `rows`. `catalogue` may be the earlier one, changed in place.
   * Replacing an article that was counted in fitting, or changing the graph's triples, rebuilds the model.
   */
  async update(catalogue: Catalogue, rows: Int32Array, controls?: Controls): Promise<void> {
    this.built();
    const isUpdated = await (this.sources as Sources).update(catalogue, rows, controls);
    if (!isUpdated) await this.restore(this.snapshot(), catalogue, controls);
  }

  private sourcesOf({ catalogue, fittable, synsets, train: log }: SourceData, controls: Controls): Sources {
    // Only the communities of readers need their histories.
    const train =
      this.name.startsWith('up') && log ? { readers: log.readers, histories: log.histories } : undefined;
    return new Sources({ catalogue, fittable, synsets, train }, this.settings.sources, controls);
  }

  private async build(sources: Sources, parameters: Parameters): Promise<void> {
    this.scorers = await Promise.all(
      this.definition.components.map((component) => component.build(sources, parameters)),
    );
    [this.sources, this.parameters] = [sources, parameters];
  }

  private built(): Scorer[] {
    if (!this.scorers) throw new InputError('The model is not fitted. Call fit before score.');
    return this.scorers;
  }

  private readerAt({ readers, histories, liked, disliked, tags }: TaggedRequests, request: number): Reader {
    const latest = (lists: Lists | undefined): Int32Array =>
      lists ? listAt(lists, request).subarray(-this.parameters.historyLength) : NONE;
    return {
      id: readers[request],
      history: latest(histories),
      liked: latest(liked),
      disliked: latest(disliked),
      tags: tags ? listAt(tags, request) : NONE,
    };
  }

  private async run(
    scorer: Scorer,
    requests: TaggedRequests,
    controls: Controls,
    title: string = 'Scoring',
  ): Promise<Float32Array> {
    const { offsets, values } = requests.candidates;
    const scores = new Float32Array(values.length);
    const count = listCount(requests.candidates);
    await new Stage(title, count, controls).inSlices(count, REQUESTS_PER_SLICE, (from, to) => {
      for (let request = from; request < to; request++) {
        const scoreArticle = scorer(this.readerAt(requests, request));
        for (let index = offsets[request]; index < offsets[request + 1]; index++)
          scores[index] = scoreArticle(values[index]);
      }
    });
    return scores;
  }

  /** Fits each component's parameters on its own, and then the blend's shares. */
  private async fitParameters(sources: Sources, whole: Impressions, controls: Controls): Promise<void> {
    const { definition } = this;
    const log = selectImpressions(whole, evenSample(range(whole.ids.length), MAX_FITTING_IMPRESSIONS));
    const free = (grid: Record<string, unknown[]> = {}): Record<string, unknown[]> =>
      Object.fromEntries(
        Object.entries(grid).filter(
          ([key]) => !(key in this.settings.given) && (log.liked || !key.endsWith('like')),
        ),
      );
    const aucOf = (candidate: Definition, parameters: Parameters, parts: Float32Array[]): number =>
      meanAuc(outcomesOf(log, blend(candidate, parameters, parts, log.candidates.offsets)));
    const parts: Float32Array[] = [];
    for (const component of definition.components) {
      const scoresOf = async (parameters: Parameters): Promise<Float32Array> =>
        this.run(await component.build(sources, parameters), log, controls, 'Fitting');
      const alone = { ...definition, components: [component] };
      this.parameters = await coordinateAscent(
        this.parameters,
        free(await component.grid?.(sources)),
        async (trial) => aucOf(alone, trial, [await scoresOf(trial)]),
      );
      if (definition.components.length > 1) parts.push(await scoresOf(this.parameters));
    }
    const shares = Object.fromEntries(
      ['alpha', 'beta'].filter((key) => key in this.parameters).map((key) => [key, SHARES]),
    );
    this.parameters = await coordinateAscent(this.parameters, free(shares), async (trial) =>
      aucOf(definition, trial, parts),
    );
  }
}
