import { isInputError, parseOptions, range, topIndices, type Controls, type Shortlist } from '@newsloom/core';
import { Model, TfIdfRecommender } from '@newsloom/models';
import type { ArticleSummary } from './catalogue';
import { explainArticles, type Explanation } from './explain/explanation';
import type { ListOptions } from './pipeline/pipeline';
import { eligibility } from './pipeline/run';
import type { Request } from './pipeline/stages';
import {
  explainSchema,
  rankSchema,
  recommendSchema,
  searchSchema,
  similarSchema,
  trendingSchema,
  type ReaderQuery,
} from './schemas';
import type { State } from './state';

export interface Recommendation extends ArticleSummary {
  score: number;
  /** Of a click, in a list of this kind: chosen from the catalogue, or given. NaN from a model that was trained without clicks. */
  probability: number;
  /** From `recommend`: the chance that the article had of being in this list. It is below 1 where the list explores. */
  propensity?: number;
  explanation?: Explanation;
}

/** Each query as `prepare` makes it, or its mistake. */
function prepareEach<Prepared>(
  queries: readonly unknown[],
  prepare: (query: unknown) => Prepared,
): (Prepared | Error)[] {
  return queries.map((query) => {
    try {
      return prepare(query);
    } catch (error) {
      if (isInputError(error)) return error;
      throw error;
    }
  });
}

const withoutErrors = <Value>(all: (Value | Error)[]): Value[] =>
  all.filter((value): value is Value => !(value instanceof Error));

/** Checks each kind of query, turns its ids into rows for the pipeline, and presents the result. */
export class Queries {
  /** For a model that has no notion of one article being like another. */
  byTitles?: Model;

  constructor(
    private readonly state: State,
    private readonly controls: Controls,
  ) {}

  async recommendEach(given: readonly unknown[]): Promise<(Recommendation[] | Error)[]> {
    const { pipeline, readers } = this.state;
    const queries = prepareEach(given, (query) => {
      const checked = parseOptions('', recommendSchema, query);
      const request = this.requestFor(checked, checked.top);
      const options = this.withRows(checked, checked.history && readers.history(request.reader).articles);
      return { request, options, filters: pipeline.filtersFor(request, options) };
    });
    const answers = new Map<unknown, Recommendation[]>();
    for (const batch of Map.groupBy(withoutErrors(queries), ({ request }) => !request.candidates).values())
      for (const [index, served] of (await pipeline.recommend(batch)).entries()) {
        const { request, options } = batch[index];
        const explanations = options.explain
          ? await explainArticles(request, this.state.model, served.rows, served.candidates)
          : [];
        const articles = this.present(served, request).map((article, place) =>
          Object.assign(
            article,
            { propensity: served.propensities[place] },
            options.explain && { explanation: explanations[place] },
          ),
        );
        answers.set(batch[index], articles);
      }
    return queries.map((query) => answers.get(query) ?? (query as Error));
  }

  async rankEach(given: readonly unknown[]): Promise<(Recommendation[] | Error)[]> {
    const requests = prepareEach(given, (query) => {
      const checked = parseOptions('', rankSchema, query);
      return this.requestFor(checked, checked.candidates.length);
    });
    const lists = await this.state.pipeline.rank(withoutErrors(requests));
    let next = 0;
    return requests.map((request) =>
      request instanceof Error ? request : this.present(lists[next++], request),
    );
  }

  async similar(given: unknown): Promise<(ArticleSummary & { score: number })[]> {
    const { catalogue, pipeline } = this.state;
    const { content } = this.state.model;
    const query = parseOptions('', similarSchema, given);
    catalogue.rowsOf([query.article], 'article');
    const model = content.traits.ignoresHistory
      ? (this.byTitles ??= new Model(await TfIdfRecommender.untuned(catalogue.data.articles.titles)))
      : content;
    const request = { ...this.requestFor({ at: query.at, history: [query.article] }, query.top), model };
    const { rows, scores } = await pipeline.similar(request, this.withRows(query));
    return rows.map((row, index) => ({ ...catalogue.summary(row), score: scores[index] }));
  }

  /** The most clicked of late, whatever the model. */
  async trending(given: unknown): Promise<Recommendation[]> {
    const { pipeline } = this.state;
    const query = parseOptions('', trendingSchema, given);
    const request = { ...this.requestFor(query, query.top), model: pipeline.fallback };
    const options = { ...this.withRows(query), fresh: false, explore: 0 };
    const [served] = await pipeline.recommend([
      { request, options, filters: pipeline.filtersFor(request, options) },
    ]);
    return this.present(served, request);
  }

  /** The articles whose titles have every word, the newest first. */
  search(given: unknown): ArticleSummary[] {
    const { pipeline, catalogue } = this.state;
    const query = parseOptions('', searchSchema, given);
    const request = this.requestFor(query, query.top);
    const isEligible = eligibility(pipeline.filtersFor(request, this.withRows(query)), request);
    const words = (query.text.match(/\S+/g) ?? []).map((word) => new RegExp(RegExp.escape(word), 'iu'));
    const { titles } = catalogue.data.articles;
    const rows = range(titles.length).filter(
      (row) => words.every((word) => word.test(titles[row])) && isEligible(row),
    );
    const times = Float64Array.from(rows, (row) => request.activity.appearedAt(row, request.time) || 0);
    return topIndices(times, query.top).map((index) => catalogue.summary(rows[index]));
  }

  /** As if the article stood in the list that the reader would get. */
  async explain(given: unknown): Promise<Explanation> {
    const { pipeline, catalogue, model } = this.state;
    const query = parseOptions('', explainSchema, given);
    const request = this.requestFor(query, 1);
    const [article] = catalogue.rowsOf([query.article], 'article');
    const filters = pipeline.filtersFor(request, {});
    const others = model.traits.evidence
      ? (await pipeline.recommend([{ request, filters, options: {} }]))[0].candidates
      : [];
    return (await explainArticles(request, model, [article], others))[0];
  }

  private withRows<Query extends { exclude?: string[]; after?: string[] }>(
    query: Query,
    read: Iterable<number> = [],
  ): Query & ListOptions {
    const [excluded, earlier] = [query.exclude, query.after].map((ids = []) =>
      ids.map((id) => this.state.catalogue.find(id)).filter((row) => row >= 0),
    );
    return { ...query, excluded: [...read, ...excluded], earlier };
  }

  private requestFor(query: ReaderQuery & { candidates?: string[] }, top: number): Request {
    const { state } = this;
    const { catalogue, readers } = state;
    const [reader, time] = [readers.find(query.reader), query.at?.getTime() ?? state.clock];
    state.advance(time);
    const asker = {
      ...{ reader, readerId: query.reader, time, top },
      history: query.history ? catalogue.rowsOf(query.history, 'history') : readers.history(reader).articles,
      liked: readers.reactions('liked', reader),
      disliked: readers.reactions('disliked', reader),
      candidates: query.candidates && catalogue.rowsOf(query.candidates, 'candidates'),
    };
    return state.pipeline.requestFor(asker, this.controls);
  }

  private present({ rows, scores }: Shortlist, { model, candidates }: Request): Recommendation[] {
    const { catalogue, calibrations } = this.state;
    const calibrate =
      calibrations?.[candidates ? 'given' : 'retrieved'][model === this.state.model ? 'model' : 'fallback'];
    const probabilities = calibrate?.(scores) ?? scores.map(() => NaN);
    return rows.map((row, index) =>
      Object.assign(catalogue.summary(row), { score: scores[index], probability: probabilities[index] }),
    );
  }
}
