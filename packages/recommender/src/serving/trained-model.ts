import {
  checkInteger,
  InputError,
  quote,
  Mutex,
  type Controls,
  type Dataset,
  parseOptions,
} from '@newsloom/core';
import { articleLine, type ArticleRecord, type ReadOptions } from '@newsloom/datasets';
import { threadCount } from '@newsloom/kernels';
import { z } from 'zod';
import { type RecommenderOptions, Registry } from '@newsloom/models';
import { Answers, type Recommendation } from './answers';
import type { Explanation } from './explanation';
import { writePredictions } from './predict';
import * as schemas from './schemas';
import type { ArticleSummary } from './shelf';
import { checkAble, loadState, saveState, trainState, type ModelInfo, type State } from './state';

export type LoadOptions = Pick<RecommenderOptions, 'parts' | 'backend'> & Pick<Controls, 'threads'>;

/** A model that is ready for use: it goes by ids, takes new articles and feedback, and lives in one file. */
export class TrainedModel {
  private readonly controls: Controls;
  private readonly answers: Answers;
  /** Calls run one after another, so that none sees a change half made. */
  private readonly mutex: Mutex = new Mutex();

  private constructor(
    private readonly state: State,
    threads: number | undefined,
  ) {
    this.controls = { threads: threadCount(threads) };
    this.answers = new Answers(state, this.controls);
  }

  /** Learns from all of the data but its latest tenth, which stops the training and calibrates the probabilities. */
  static async train(
    name: string,
    dataset: Dataset,
    {
      seed = 1,
      cacheFolder,
      backend,
      parts,
      threads,
      signal,
      onProgress,
      ...settings
    }: RecommenderOptions & Controls = {},
  ): Promise<TrainedModel> {
    const options = { seed: checkInteger('seed', seed, 0), cacheFolder, backend };
    const state = await trainState({ ...settings, name }, dataset, new Registry(parts), options, {
      threads,
      signal,
      onProgress,
    });
    return new TrainedModel(state, threads);
  }

  /** A model with parts of your own needs them again as `parts`. */
  static async load(path: string, { parts, backend, threads }: LoadOptions = {}): Promise<TrainedModel> {
    return new TrainedModel(await loadState(path, new Registry(parts), backend, { threads }), threads);
  }

  get info(): ModelInfo {
    return this.state.info;
  }

  /** How many articles can be recommended. */
  get articleCount(): number {
    return this.state.shelf.size - this.state.shelf.hidden.size;
  }

  get readerIds(): string[] {
    return this.state.readers.known;
  }

  /** Also true for an article that was removed. */
  hasArticle(id: string): boolean {
    return this.state.shelf.find(id) >= 0;
  }

  hasReader(id: string): boolean {
    return this.state.readers.find(id) >= 0;
  }

  /** What a reader has read, oldest first. */
  historyOf(reader: string): string[] {
    const { readers, shelf } = this.state;
    return Array.from(readers.history(readers.find(reader)), (row) => shelf.catalogue.articles.ids[row]);
  }

  save(path: string): Promise<void> {
    return this.mutex.run(() => saveState(path, this.state, this.controls));
  }

  /** The best first, without what the reader has read. */
  recommend(query: schemas.RecommendQuery = {}): Promise<Recommendation[]> {
    return this.mutex.run(() => this.answers.recommend(parseOptions('', schemas.recommendSchema, query)));
  }

  /** Every candidate, the best first. */
  async rank(query: schemas.RankQuery): Promise<Recommendation[]> {
    const [ranked] = await this.rankEach([query]);
    return ranked instanceof Error ? Promise.reject(ranked) : ranked;
  }

  /** Quicker than one by one. A query with a mistake gets its error in place of a result. */
  rankEach(queries: readonly schemas.RankQuery[]): Promise<(Recommendation[] | Error)[]> {
    return this.mutex.run(() => this.answers.rankEach(queries));
  }

  similar(query: schemas.SimilarQuery): Promise<(ArticleSummary & { score: number })[]> {
    return this.mutex.run(() => this.answers.similar(parseOptions('', schemas.similarSchema, query)));
  }

  explain(query: schemas.ExplainQuery): Promise<Explanation> {
    return this.mutex.run(() => this.answers.explain(parseOptions('', schemas.explainSchema, query)));
  }

  /** An article with a known id is replaced. Gives them back, each with the time that it got. */
  addArticles(articles: readonly schemas.NewArticle[]): Promise<schemas.NewArticle[]> {
    return this.mutex.run(async () => {
      const { shelf } = this.state;
      const now = Date.now();
      const records = new Map<string, ArticleRecord>();
      for (const { published, entities, ...texts } of parseOptions(
        'articles',
        z.array(schemas.articleSchema),
        articles,
      )) {
        if (records.has(texts.id)) throw new InputError(`articles: two have the id ${quote(texts.id)}.`);
        const publishedAt =
          published?.getTime() ?? shelf.catalogue.articles.publishedAt[shelf.find(texts.id)] ?? now;
        records.set(texts.id, { ...texts, publishedAt, entities: entities?.map((id) => shelf.mention(id)) });
      }
      await this.place([...records.values()]);
      for (const { publishedAt = NaN } of records.values())
        if (publishedAt <= now) this.state.clock = Math.max(this.state.clock, publishedAt);
      return [...records.values()].map(({ publishedAt }, at) => ({
        ...articles[at],
        published: Number.isFinite(publishedAt) ? new Date(Number(publishedAt)) : undefined,
      }));
    });
  }

  /** They are no longer recommended, and still count in histories. */
  removeArticles(ids: readonly string[]): Promise<void> {
    const { shelf } = this.state;
    return this.mutex.run(() => shelf.rowsOf(ids, 'id').forEach((row) => shelf.hidden.add(row)));
  }

  /** A click is in its reader's history at once. Everything else follows after the model's delay. */
  record(events: readonly schemas.ReaderEvent[]): Promise<void> {
    const { state } = this;
    const { shelf, readers, feedback } = state;
    return this.mutex.run(() => {
      const checked = parseOptions('events', z.array(schemas.feedbackSchema), events).map((event, at) => ({
        ...event,
        time: event.time.getTime(),
        shown: shelf.rowsOf(event.shown, `events.${at}.shown`),
        clicked: shelf.rowsOf(event.clicked, `events.${at}.clicked`),
      }));
      for (const event of checked) {
        const reader = readers.add(event.reader);
        readers.click(reader, event.clicked);
        feedback.add({ ...event, reader });
        state.clock = Math.max(state.clock, event.time);
      }
      feedback.release(Math.min(state.clock, Date.now()));
    });
  }

  /** Drops a reader's id, history and feedback. What they added to an article's counts stays, unnamed. */
  eraseReader(id: string): Promise<void> {
    const { readers, main, feedback } = this.state;
    return this.mutex.run(() => {
      const reader = readers.find(id);
      if (reader < 0) return;
      readers.erase(reader);
      feedback.forget(reader);
      main.recommender.forget?.(reader);
    });
  }

  /** Writes a MIND submission for a data set's last log, and gives its number of impressions. The data's articles are added. */
  predict(data: string, out: string, options: ReadOptions = {}): Promise<number> {
    const controls = { ...this.controls, onProgress: options.onProgress, signal: options.signal };
    return this.mutex.run(() =>
      writePredictions(
        this.state,
        (records) => this.place(records, controls),
        { data, out },
        options,
        controls,
      ),
    );
  }

  /** The lines of an articles.jsonl, removed articles included. */
  *articleLines(): Generator<string> {
    const { catalogue } = this.state.shelf;
    for (const [row, title] of catalogue.articles.titles.entries())
      if (title !== '') yield `${articleLine(catalogue, row)}\n`;
  }

  dispose(): void {
    this.state.main.recommender.dispose?.();
  }

  private async place(records: ArticleRecord[], controls: Controls = this.controls): Promise<void> {
    if (records.length === 0) return;
    const { info, main, shelf } = this.state;
    checkAble(info.settings, main.recommender, ['update'], 'take new articles');
    const change = shelf.prepare(records);
    await main.recommender.update?.(change.catalogue, change.rows, controls);
    shelf.commit(change);
  }
}
