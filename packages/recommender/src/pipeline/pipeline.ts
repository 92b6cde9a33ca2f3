import type { Catalogue, Controls, Eligibility } from '@newsloom/core';
import { Model, type Activity, type MostClickedRecommender, type WordSimilarity } from '@newsloom/models';
import { diversify } from './diversity';
import { exploration } from './exploration';
import { inCategories, meeting, notAmong, published, youngerThan } from './filters';
import { freshnessStages } from './freshness';
import type { NewWords } from './new-words';
import { eligibility, runPipeline, type Job, type Result } from './run';
import type { Rules } from './rules';
import type { Conditions } from './selection';
import { withText } from './similar-text';
import { catalogueSources, givenCandidates, similarArticles } from './sources';
import type { Filter, Request, Stages } from './stages';
import { oneForEachStory } from './stories';

/** Who asks, when, and for how many. */
export type Asker = Pick<
  Request,
  'reader' | 'readerId' | 'time' | 'history' | 'liked' | 'disliked' | 'candidates' | 'top'
>;

export interface ListOptions {
  maxAgeHours?: number;
  categories?: string[];
  diversity?: number;
  fresh?: boolean;
  distinct?: boolean;
  explore?: number;
  where?: Conditions;
  whereNot?: Conditions;
  /** Further articles that are not to be served. */
  excluded?: Iterable<number>;
  /** Those of the pages before, whose stories are not told again. */
  earlier?: number[];
}

export interface Served extends Result {
  /** The chance that each article had of being in the list. */
  propensities: number[];
}

/** What the standard stages are made of. */
export interface PipelineParts {
  catalogue: Catalogue;
  removed: ReadonlySet<number>;
  model: Model;
  /** It serves readers without a history, and breaks ties. */
  mostClicked: MostClickedRecommender;
  newWords: NewWords;
  /** Of whole texts. */
  text: WordSimilarity;
  rules: Rules;
  /** How long an article stays fresh. Null for a log without times. */
  freshHours: number | null;
  seed: number;
  /** The user's own, which follow ours. */
  stages: Stages;
}

export const DEFAULT_EXPLORATION = 0.05;
/** Diversity and a user's re-rankers get five times as many articles as are asked for, within these bounds. */
const [MIN_POOL_SIZE, MAX_POOL_SIZE] = [100, 1000];
/** Other lists get this many spare, for repeated stories. */
const SPARE = 10;

function joined(...all: Partial<Stages>[]): Stages {
  return {
    sources: all.flatMap(({ sources = [] }) => sources),
    filters: all.flatMap(({ filters = [] }) => filters),
    rerankers: all.flatMap(({ rerankers = [] }) => rerankers),
  };
}

/** Chooses each request's stages, and runs them. The library, the service and the bench's replay all call this. */
export class Pipeline {
  /** `mostClicked` as a scorer. */
  readonly fallback: Model;
  readonly activity: Activity;

  constructor(readonly parts: PipelineParts) {
    const { model, mostClicked } = parts;
    this.activity = mostClicked.activity = model.activity ?? mostClicked.activity;
    this.fallback = new Model(mostClicked);
  }

  requestFor(asker: Asker, controls: Controls): Request {
    const { catalogue, model, mostClicked } = this.parts;
    return {
      ...asker,
      catalogue,
      poolSize: asker.top,
      // A model that goes by the history alone has nothing to go by for a new reader.
      model: asker.history.length > 0 || model.live || model.traits.ignoresHistory ? model : this.fallback,
      activity: this.activity,
      popularity: (article) => mostClicked.scoreAt(article, asker.time),
      controls,
    };
  }

  /** Checks the options, and gives the filters that follow from them. */
  filtersFor(request: Request, options: ListOptions): Filter[] {
    const { maxAgeHours, categories, where, whereNot, excluded = [], earlier = [] } = options;
    const filters = [
      notAmong(new Set([...request.history, ...(request.disliked ?? []), ...excluded, ...earlier])),
      notAmong(this.parts.removed),
      published,
      ...(this.parts.rules.byId.size > 0 ? [this.parts.rules.filter] : []),
      ...(where || whereNot ? [meeting(where, whereNot)] : []),
      ...(maxAgeHours === undefined ? [] : [youngerThan(maxAgeHours)]),
      ...(categories ? [inCategories(categories)] : []),
      ...this.parts.stages.filters,
    ];
    const isEligible = eligibility(filters, request);
    return [() => isEligible];
  }

  /** The best that each reader has not read. All or none of the requests must have `candidates`. */
  async recommend(
    queries: { request: Request; filters: Filter[]; options: ListOptions }[],
    growth: number = 1,
  ): Promise<Served[]> {
    const jobs = queries.map(({ request, filters, options }) =>
      this.jobFor(request, filters, options, growth),
    );
    return Array.fromAsync((await runPipeline(jobs)).entries(), async ([index, result]) => {
      const { request, propensityOf } = jobs[index];
      // Repeated stories and caps may have taken more than was spare.
      const mayHaveMore =
        !request.candidates &&
        result.candidates.length >= request.poolSize &&
        request.poolSize < MAX_POOL_SIZE;
      if (result.rows.length < request.top && mayHaveMore)
        return (await this.recommend([queries[index]], 5 * growth))[0];
      return { ...result, propensities: result.rows.map(propensityOf) };
    });
  }

  /** Every candidate that is not removed or blocked. */
  rank(requests: Request[]): Promise<Result[]> {
    const {
      removed,
      rules,
      stages: { filters, rerankers },
    } = this.parts;
    const stages = {
      sources: [givenCandidates],
      filters: [notAmong(removed), rules.filter, ...filters],
      rerankers,
    };
    return runPipeline(requests.map((request) => ({ request, stages })));
  }

  /** The articles most like the one in the request's history. */
  async similar(request: Request, options: ListOptions): Promise<Result> {
    const [{ top }, { newWords, text }] = [request, this.parts];
    const stages = {
      sources: [request.model.traits.readsText ? similarArticles : withText(newWords.similar, text)],
      filters: this.filtersFor(request, options),
      rerankers: options.distinct ? [oneForEachStory(text, options.earlier ?? [], top)] : [],
    };
    for (let poolSize = top + SPARE; ; poolSize *= 5) {
      const [result] = await runPipeline([{ request: { ...request, poolSize }, stages }]);
      if (result.rows.length === top || result.candidates.length < poolSize || poolSize >= MAX_POOL_SIZE)
        return result;
    }
  }

  private jobFor(
    asked: Request,
    filters: Filter[],
    options: ListOptions,
    growth: number,
  ): Job & { propensityOf(row: number): number } {
    const { model, newWords, freshHours, seed, stages, rules } = this.parts;
    const {
      diversity = 0,
      fresh = true,
      distinct = true,
      explore = DEFAULT_EXPLORATION,
      maxAgeHours,
      earlier = [],
    } = options;
    const isWide = diversity > 0 || stages.rerankers.length > 0;
    const poolSize =
      growth * (isWide ? Math.min(MAX_POOL_SIZE, Math.max(MIN_POOL_SIZE, 5 * asked.top)) : asked.top + SPARE);
    const request = { ...asked, poolSize };
    const varied = { rerankers: diversity > 0 ? [diversify(diversity, model.content)] : [] };
    const { rerankers } = stages;
    const editing = rules.editing(request, earlier.length);
    const [early, late] = [{ rerankers: editing?.early }, { rerankers: editing?.late }];
    if (request.candidates)
      return {
        request,
        stages: joined({ sources: [givenCandidates], filters }, varied, early, late, { rerankers }),
        propensityOf: () => 1,
      };

    const isFiltered = eligibility(filters, request);
    const { recent, ...freshness }: ReturnType<typeof freshnessStages> =
      fresh && freshHours && !maxAgeHours ? freshnessStages(request, freshHours, isFiltered) : joined();
    const isFresh = eligibility(freshness.filters, request);
    const isEligible: Eligibility = (row) =>
      (isFresh(row) || editing?.named.has(row) === true) && isFiltered(row);
    const explorer = exploration(
      request,
      freshHours && !editing?.holdsLastPlace ? explore : 0,
      freshHours ?? 0,
      seed,
      isEligible,
    );
    const { ignoresHistory, evidence } = request.model.traits;
    return {
      request,
      stages: joined(
        { sources: catalogueSources(request, recent), filters: [() => isEligible] },
        varied,
        // A ranker with evidence weighs the titles' words itself.
        ignoresHistory || evidence ? {} : newWords.followUpStages(request, isEligible),
        { ...freshness, filters: [] },
        { ...early, sources: editing && [() => editing.candidates(isEligible)] },
        {
          rerankers: distinct
            ? [
                oneForEachStory(
                  this.parts.text,
                  [...request.history, ...earlier],
                  isWide || editing ? Infinity : request.top,
                  explorer.drawn,
                ),
              ]
            : [],
        },
        late,
        explorer,
        { sources: stages.sources, rerankers },
      ),
      propensityOf: explorer.propensityOf,
    };
  }
}
