import {
  checkInteger,
  hasMoreThanTitles,
  InputError,
  Mutex,
  parseOptions,
  type Catalogue,
  type Controls,
  type Dataset,
} from '@newsloom/core';
import { articleLine, recordOf, type ArticleRecord, type ReadOptions } from '@newsloom/datasets';
import { threadCount } from '@newsloom/kernels';
import { Registry, type RecommenderOptions } from '@newsloom/models';
import { z } from 'zod';
import type { ArticleSummary } from './catalogue';
import type { Explanation } from './explain/explanation';
import { loadState, saveState } from './model-file';
import type { Rule } from './pipeline/rules';
import { stagesOf, type Parts } from './pipeline/user-stages';
import { writePredictions } from './predict';
import { Queries, type Recommendation } from './queries';
import * as schemas from './schemas';
import type { Compaction, ModelInfo, State } from './state';
import { trainState } from './training';

export interface LoadOptions extends Pick<RecommenderOptions, 'backend'>, Pick<Controls, 'threads'> {
  parts?: Parts | readonly Parts[];
}

/** One entry of a reader's history, or a like or a dislike, as a row of an events file. */
export interface HistoryRow {
  reader: string;
  article: string;
  time?: Date;
  clicked: 'history' | 'like' | 'dislike';
}

const eventsSchema = z.array(schemas.feedbackSchema);

/** A model that is ready for use: it goes by ids, takes new articles and feedback, and lives in one file. */
export class TrainedModel {
  private readonly controls: Controls;
  private readonly queries: Queries;
  /** Calls run one after another, so that none sees a change half made. */
  private readonly mutex: Mutex = new Mutex();

  private constructor(
    private readonly state: State,
    threads: number | undefined,
  ) {
    this.controls = { threads: threadCount(threads) };
    this.queries = new Queries(state, this.controls);
  }

  /** Learns from all of the data but its latest tenth, which stops the training and calibrates the probabilities. */
  static async train(
    name: string,
    dataset: Dataset,
    given: RecommenderOptions & LoadOptions & Controls = {},
  ): Promise<TrainedModel> {
    const { seed = 1, cacheFolder, backend, parts, threads, signal, onProgress, ...settings } = given;
    const options = { seed: checkInteger('seed', seed, 0), cacheFolder, backend, stages: stagesOf(parts) };
    const state = await trainState({ ...settings, name }, dataset, new Registry(parts), options, {
      threads,
      signal,
      onProgress,
    });
    return new TrainedModel(state, threads);
  }

  /** A model with parts or stages of your own needs them again as `parts`. */
  static async load(path: string, { parts, backend, threads }: LoadOptions = {}): Promise<TrainedModel> {
    const state = await loadState(
      path,
      new Registry(parts),
      { backend, stages: stagesOf(parts) },
      { threads },
    );
    return new TrainedModel(state, threads);
  }

  get info(): ModelInfo {
    return this.state.info;
  }

  /** How many articles can be recommended. */
  get articleCount(): number {
    const { data, removed } = this.state.catalogue;
    return data.articles.titles.filter((title, row) => title !== '' && !removed.has(row)).length;
  }

  get readerIds(): string[] {
    return this.state.readers.known;
  }

  /** Just after the latest event, in epoch milliseconds. Undefined where none has a time. */
  get activeUntil(): number | undefined {
    return this.state.activeUntil;
  }

  /** Plain data that is saved with the model. The service keeps its place in the log here. */
  get bookmark(): unknown {
    return this.state.bookmark;
  }

  set bookmark(value: unknown) {
    this.state.bookmark = value;
  }

  /** The graph, the labels and the entity vectors, beside the articles. Do not change it. */
  get catalogue(): Catalogue {
    return this.state.catalogue.data;
  }

  /** The main categories and how many articles each has, the largest first. */
  get categories(): { name: string; articles: number }[] {
    const { data, removed } = this.state.catalogue;
    const { categories, categoryNames } = data.articles;
    const counts = categoryNames.map((name) => ({ name, articles: 0 }));
    for (let row = 0; row < data.articles.ids.length; row++)
      if (categories.offsets[row + 1] > categories.offsets[row] && !removed.has(row))
        counts[categories.values[categories.offsets[row]]].articles++;
    return counts
      .filter(({ name, articles }) => articles > 0 && !name.startsWith('/'))
      .sort((left, right) => right.articles - left.articles);
  }

  /** The editors' rules, by id. */
  get rules(): ReadonlyMap<string, Rule> {
    return this.state.pipeline.parts.rules.byId;
  }

  /** Adds or replaces a rule. Null deletes it. */
  setRule(id: string, rule: schemas.NewRule | null): Promise<void> {
    const { byId } = this.state.pipeline.parts.rules;
    return this.mutex.run(
      () => void (rule ? byId.set(id, parseOptions('', schemas.ruleSchema, rule)) : byId.delete(id)),
    );
  }

  /** As it was given, with its entities. Undefined for an id that nothing describes. */
  article(
    id: string,
  ):
    (Omit<ArticleRecord, 'publishedAt' | 'entities'> & { published?: Date; entities: string[] }) | undefined {
    const { catalogue } = this.state;
    const row = catalogue.find(id);
    if (!catalogue.data.articles.titles[row]) return undefined;
    const { publishedAt, entities = [], ...rest } = recordOf(catalogue.data, row);
    const published = publishedAt === undefined ? undefined : new Date(publishedAt);
    return {
      ...rest,
      published,
      entities: entities.map((entity) => entity.id),
      removed: catalogue.removed.has(row),
    };
  }

  /** Also true for an article that was removed, or that only events name. */
  hasArticle(id: string): boolean {
    return this.state.catalogue.find(id) >= 0;
  }

  hasReader(id: string): boolean {
    return this.state.readers.find(id) >= 0;
  }

  /** What a reader has read, oldest first. */
  historyOf(reader: string): string[] {
    const { readers, catalogue } = this.state;
    return Array.from(
      readers.history(readers.find(reader)).articles,
      (row) => catalogue.data.articles.ids[row],
    );
  }

  save(path: string): Promise<void> {
    return this.mutex.run(() => saveState(path, this.state, this.controls));
  }

  /** The best first, without what the reader has read. */
  async recommend(query: schemas.RecommendQuery = {}): Promise<Recommendation[]> {
    const [recommended] = await this.recommendEach([query]);
    return recommended instanceof Error ? Promise.reject(recommended) : recommended;
  }

  /** Quicker than one by one. A query with a mistake gets its error in place of a result. */
  recommendEach(queries: readonly schemas.RecommendQuery[]): Promise<(Recommendation[] | Error)[]> {
    return this.mutex.run(() => this.queries.recommendEach(queries));
  }

  /** Every candidate that is not removed, the best first. */
  async rank(query: schemas.RankQuery): Promise<Recommendation[]> {
    const [ranked] = await this.rankEach([query]);
    return ranked instanceof Error ? Promise.reject(ranked) : ranked;
  }

  /** Like `recommendEach`. */
  rankEach(queries: readonly schemas.RankQuery[]): Promise<(Recommendation[] | Error)[]> {
    return this.mutex.run(() => this.queries.rankEach(queries));
  }

  similar(query: schemas.SimilarQuery): Promise<(ArticleSummary & { score: number })[]> {
    return this.mutex.run(() => this.queries.similar(query));
  }

  /** The most clicked of late. */
  trending(query: schemas.TrendingQuery = {}): Promise<Recommendation[]> {
    return this.mutex.run(() => this.queries.trending(query));
  }

  /** The articles whose titles have every word of `text`, the newest first. */
  search(query: schemas.SearchQuery = {}): Promise<ArticleSummary[]> {
    return this.mutex.run(() => this.queries.search(query));
  }

  explain(query: schemas.ExplainQuery): Promise<Explanation> {
    return this.mutex.run(() => this.queries.explain(query));
  }

  /** Loads any pretrained encoder, which new articles need. It throws if the weights cannot be had. */
  loadEncoder(): Promise<void> {
    return this.state.model.warmUp(this.controls);
  }

  /** Also builds the linker, and with `texts` reads abstracts and bodies, while queries go on. Otherwise their first use holds queries up. */
  async warmUp({ texts = false } = {}): Promise<void> {
    const { model, catalogue, pipeline } = this.state;
    await this.loadEncoder();
    if (!model.updateProblem) await catalogue.prepareLinker();
    if (texts && hasMoreThanTitles(catalogue.data.articles)) await pipeline.parts.text.warmUp();
  }

  /** The articles as `addArticles` would take them, each with its time. It throws what that would, and changes nothing. */
  checkArticles(articles: readonly schemas.NewArticle[]): z.output<typeof schemas.articlesSchema> {
    const { catalogue, model } = this.state;
    const { titles, publishedAt } = catalogue.data.articles;
    if (model.updateProblem && articles.length > 0) throw new InputError(model.updateProblem);
    const now = Date.now();
    return parseOptions('articles', schemas.articlesSchema, articles).map((article) => {
      const row = catalogue.find(article.id);
      const time = titles[row] ? publishedAt[row] : now;
      if (article.published === null) return article;
      return {
        ...article,
        published: article.published ?? (Number.isNaN(time) ? undefined : new Date(time)),
      };
    });
  }

  /** An article with a known id is replaced. Gives them back, each with the time that it got. */
  addArticles(given: readonly schemas.NewArticle[]): Promise<schemas.NewArticle[]> {
    const { state } = this;
    return this.mutex.run(async () => {
      const articles = this.checkArticles(given);
      const records = articles.map(({ published, entities, ...texts }) => ({
        ...texts,
        publishedAt: published?.getTime() ?? NaN,
        entities: entities?.map((id) => state.catalogue.mention(id)),
      }));
      await this.setArticles(records);
      for (const { publishedAt } of records)
        if (publishedAt <= Date.now()) state.clock = Math.max(state.clock, publishedAt);
      return articles;
    });
  }

  /** They are no longer recommended or ranked, and still count in histories. */
  removeArticles(ids: readonly string[]): Promise<void> {
    const { catalogue } = this.state;
    return this.mutex.run(() => catalogue.rowsOf(ids, 'id').forEach((row) => catalogue.removed.add(row)));
  }

  /** A click is in its reader's history at once. Everything else follows after the model's delay. An article may come after its events. */
  record(given: readonly schemas.ReaderEvent[]): Promise<void> {
    const { state } = this;
    const { catalogue, readers, model } = state;
    // A model that takes no articles can never use an unknown one.
    const rowsOf = (ids: string[]): Int32Array =>
      new Int32Array(ids.map((id) => catalogue.find(id)).filter((row) => row >= 0));
    return this.mutex.run(async () => {
      const events = parseOptions('events', eventsSchema, given);
      if (!model.updateProblem)
        await this.setArticles(
          catalogue.placeholdersFor(events.flatMap(({ shown, clicked }) => [...shown, ...clicked])),
        );
      for (const event of events) {
        const [reader, time] = [event.reader === null ? -1 : readers.add(event.reader), event.time.getTime()];
        const clicked = rowsOf(event.clicked);
        if (reader >= 0)
          clicked.forEach((row, place) =>
            readers.click(
              reader,
              row,
              time + (event.order + place) / schemas.ORDERS,
              catalogue.data.articles.ids,
            ),
          );
        if (!event.historyOnly) state.record({ reader, time, shown: rowsOf(event.shown), clicked });
      }
      state.advance();
    });
  }

  /** Drops a reader's id, history and feedback. What they added to an article's counts stays, unnamed. */
  eraseReader(id: string): Promise<void> {
    const { state } = this;
    return this.mutex.run(() => void (this.hasReader(id) && state.eraseReader(state.readers.find(id))));
  }

  /** Frees memory: drops the readers who have been away for two weeks and whose clicks can all be recorded again, and counts them. */
  compact(options: Compaction): Promise<number> {
    return this.mutex.run(() => this.state.compact(options));
  }

  /** Writes a MIND submission for a data set's last log, and gives its number of impressions. The data's articles are added. */
  predict(data: string, out: string, options: ReadOptions = {}): Promise<number> {
    const controls = { ...this.controls, onProgress: options.onProgress, signal: options.signal };
    return this.mutex.run(() =>
      writePredictions(
        this.state,
        (records) => this.setArticles(records, controls),
        { data, out },
        options,
        controls,
      ),
    );
  }

  /** The lines of an articles.jsonl, in which removed articles are marked. */
  *articleLines(): Generator<string> {
    const { data, removed } = this.state.catalogue;
    for (const [row, title] of data.articles.titles.entries())
      if (title !== '') yield `${articleLine(data, row, removed.has(row))}\n`;
  }

  /** Every reader's history, likes and dislikes. */
  *historyRows(): Generator<HistoryRow> {
    const { readers, catalogue } = this.state;
    const { ids } = catalogue.data.articles;
    for (const reader of readers.known) {
      const number = readers.find(reader);
      const { articles, times } = readers.history(number);
      for (const [index, time] of times.entries())
        yield {
          reader,
          article: ids[articles[index]],
          time: time > -Infinity ? new Date(time) : undefined,
          clicked: 'history',
        };
      for (const clicked of ['like', 'dislike'] as const)
        for (const row of readers.reactions(`${clicked}d`, number) ?? [])
          yield { reader, article: ids[row], clicked };
    }
  }

  dispose(): void {
    this.state.model.dispose();
  }

  private async setArticles(records: ArticleRecord[], controls: Controls = this.controls): Promise<void> {
    if (records.length === 0) return;
    await this.state.catalogue.set(records, (rows) => this.state.update(rows, controls));
    this.queries.byTitles = undefined;
  }
}
