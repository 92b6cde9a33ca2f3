import { isInputError, parseOptions, type Controls, type Shortlist } from '@newsloom/core';
import { Count, countIn, HALF_LIVES, Model, TfIdfRecommender } from '@newsloom/models';
import type { ArticleSummary } from './catalogue';
import { explainArticles, type Explanation } from './explain/explanation';
import { diversify } from './pipeline/diversity';
import { inCategories, notAmong, published, youngerThan } from './pipeline/filters';
import { runPipeline } from './pipeline/pipeline';
import { catalogueSources, givenCandidates, similarArticles } from './pipeline/sources';
import type { Filter, Request, Stages } from './pipeline/stages';
import {
  explainSchema,
  rankSchema,
  recommendSchema,
  similarSchema,
  type Filters,
  type ReaderQuery,
} from './schemas';
import type { State } from './state';

export interface Recommendation extends ArticleSummary {
  score: number;
  /** Of a click, were it shown as the validation part's articles were. */
  probability: number;
  explanation?: Explanation;
}

/** Re-rankers get five times as many articles as are asked for, within these bounds. */
const [MIN_POOL_SIZE, MAX_POOL_SIZE] = [100, 1000];

function poolSizeFor(top: number, { length }: Stages['rerankers']): number {
  return length > 0 ? Math.min(MAX_POOL_SIZE, Math.max(MIN_POOL_SIZE, 5 * top)) : top;
}

/** Checks each kind of query, chooses its stages, and runs it through the pipeline. The user's `stages` follow ours. */
export class Queries {
  /** For a model that has no notion of one article being like another. */
  byTitles?: Model;

  constructor(
    private readonly state: State,
    private readonly stages: Stages,
    private readonly controls: Controls,
  ) {}

  async recommend(given: unknown): Promise<Recommendation[]> {
    const { state, stages } = this;
    const query = parseOptions('', recommendSchema, given);
    const { top, diversity } = query;
    const rerankers = [
      ...(diversity > 0 ? [diversify(diversity, state.model.content)] : []),
      ...stages.rerankers,
    ];
    const request = this.requestFor(query, top, poolSizeFor(top, rerankers));
    const { history, reader, disliked = [] } = request;
    const read = new Set([...history, ...state.readers.history(reader).articles, ...disliked]);
    const sources = query.candidates ? [givenCandidates] : [...catalogueSources(request), ...stages.sources];
    const filters = this.filtersFor(query, read);
    // What a user's source adds would otherwise seldom reach their re-ranker.
    const keepsAll = stages.sources.length > 0;
    const [list] = await runPipeline([{ request, stages: { sources, filters, rerankers }, keepsAll }]);
    const recommendations = this.present(list, request);
    if (!query.explain) return recommendations;
    const explanations = await this.explainAll(request, list.rows);
    return recommendations.map((article, index) => ({ ...article, explanation: explanations[index] }));
  }

  async rankEach(queries: readonly unknown[]): Promise<(Recommendation[] | Error)[]> {
    const { filters, rerankers } = this.stages;
    const stages = {
      sources: [givenCandidates],
      filters: [notAmong(this.state.catalogue.removed), ...filters],
      rerankers,
    };
    const requests = queries.map((given) => {
      try {
        const query = parseOptions('', rankSchema, given);
        return this.requestFor(query, query.candidates.length);
      } catch (error) {
        if (isInputError(error)) return error;
        throw error;
      }
    });
    const lists = await runPipeline(
      requests.flatMap((request) => (request instanceof Error ? [] : { request, stages })),
    );
    let next = 0;
    return requests.map((request) =>
      request instanceof Error ? request : this.present(lists[next++], request),
    );
  }

  async similar(given: unknown): Promise<(ArticleSummary & { score: number })[]> {
    const {
      catalogue,
      model: { content },
    } = this.state;
    const query = parseOptions('', similarSchema, given);
    const filters = this.filtersFor(query, new Set(catalogue.rowsOf([query.article], 'article')));
    const model = content.traits.ignoresHistory
      ? (this.byTitles ??= new Model(await TfIdfRecommender.untuned(catalogue.data.articles.titles)))
      : content;
    const request = { ...this.requestFor({ at: query.at, history: [query.article] }, query.top), model };
    const [{ rows, scores }] = await runPipeline([
      { request, stages: { sources: [similarArticles], filters, rerankers: [] } },
    ]);
    return rows.map((row, index) => ({ ...catalogue.summary(row), score: scores[index] }));
  }

  async explain(given: unknown): Promise<Explanation> {
    const query = parseOptions('', explainSchema, given);
    const request = this.requestFor(query, 1);
    return (await this.explainAll(request, [...this.state.catalogue.rowsOf([query.article], 'article')]))[0];
  }

  private requestFor(
    query: ReaderQuery & { candidates?: string[] },
    top: number,
    poolSize: number = top,
  ): Request {
    const { state, controls } = this;
    const { catalogue, readers, model } = state;
    const [reader, time] = [readers.find(query.reader), query.at?.getTime() ?? state.clock];
    const history = query.history
      ? catalogue.rowsOf(query.history, 'history')
      : readers.history(reader).articles;
    state.advance(time);
    return {
      catalogue: catalogue.data,
      reader,
      readerId: query.reader,
      time,
      history,
      liked: readers.reactions('liked', reader),
      disliked: readers.reactions('disliked', reader),
      candidates: query.candidates && catalogue.rowsOf(query.candidates, 'candidates'),
      top,
      poolSize,
      // A model that goes by the history alone has nothing to go by for a new reader.
      model: history.length > 0 || model.live || model.traits.ignoresHistory ? model : state.fallback,
      get activity() {
        return state.activity.at(time);
      },
      popularity: (article) => state.trending.scoreAt(article, time),
      controls,
    };
  }

  private filtersFor({ maxAgeHours, categories }: Filters, excluded: Set<number>): Filter[] {
    return [
      notAmong(excluded),
      notAmong(this.state.catalogue.removed),
      published,
      ...(maxAgeHours === undefined ? [] : [youngerThan(maxAgeHours)]),
      ...(categories ? [inCategories(categories)] : []),
      ...this.stages.filters,
    ];
  }

  private present({ rows, scores }: Shortlist, { model }: Request): Recommendation[] {
    const { catalogue, calibrations, fallback } = this.state;
    const probabilities = calibrations[model === fallback ? 'trending' : 'main'](scores);
    return rows.map((row, index) =>
      Object.assign(catalogue.summary(row), { score: scores[index], probability: probabilities[index] }),
    );
  }

  private async explainAll(request: Request, rows: number[]): Promise<Explanation[]> {
    const explanations = await explainArticles({ ...request, model: this.state.model.content }, rows);
    if (!request.model.live) return explanations;
    const { counts } = request.activity;
    return explanations.map((explanation, index) => {
      const record = counts.at(rows[index], Math.min(request.time, counts.latest));
      return {
        ...explanation,
        recentClicks: Math.round(10 * countIn(record, HALF_LIVES.length - 1, Count.Clicks)) / 10,
      };
    });
  }
}
