import {
  isInputError,
  toLists,
  type Controls,
  type Recommender,
  type Requests,
  type Shortlist,
  parseOptions,
} from '@newsloom/core';
import type { z } from 'zod';
import { TfIdfRecommender, Count, countIn, HALF_LIVES, scoreChecked } from '@newsloom/models';
import { bestOf, choose, timeOf, trendingFirst } from './choosing';
import { diversify, similarityAmong } from './diversity';
import { explainArticles, type Explanation } from './explanation';
import {
  rankSchema,
  type explainSchema,
  type RankQuery,
  type ReaderQuery,
  type recommendSchema,
  type similarSchema,
} from './schemas';
import type { ArticleSummary } from './shelf';
import type { Calibrated, State } from './state';

export interface Recommendation extends ArticleSummary {
  score: number;
  /** Of a click, were it shown as the validation part's articles were. */
  probability: number;
  explanation?: Explanation;
}

/** Diversity chooses among the best this many, or five times as many as are asked for, up to the limit. */
const POOL = { least: 100, most: 1000 };

interface Asked {
  reader: number;
  time: number;
  history: Int32Array;
  candidates: Int32Array;
}

/** A trained model's answers to checked queries. */
export class Answers {
  private byTitles?: { of: object; model: Recommender };

  constructor(
    private readonly state: State,
    private readonly controls: Controls,
  ) {}

  async recommend(query: z.output<typeof recommendSchema>): Promise<Recommendation[]> {
    const { state, controls } = this;
    const { top, diversity } = query;
    const asked = this.ask(query);
    const request = this.requestsOf([asked]);
    const model = this.modelFor(asked);
    const { recommender } = model;
    const read = new Set([
      ...asked.history,
      ...state.readers.history(asked.reader),
      ...(request.disliked?.values ?? []),
    ]);
    const passes = state.shelf.eligibility(query, asked.time, (row) => timeOf(state, row));
    const isEligible = (row: number): boolean => !read.has(row) && passes(row);
    const count = diversity > 0 ? Math.min(POOL.most, Math.max(POOL.least, 5 * top)) : top;
    let best = query.candidates
      ? await bestOf(
          recommender,
          request,
          await trendingFirst(state, request, asked.candidates.filter(isEligible), count),
          count,
          controls,
        )
      : await choose(state, recommender, request, count, isEligible, controls);
    if (diversity > 0)
      best = diversify(
        best,
        top,
        diversity,
        await similarityAmong(best.rows, this.content, state.shelf.catalogue.articles, controls),
      );
    const recommendations = this.present(best, model);
    if (!query.explain) return recommendations;
    const explanations = await this.explainAll(asked, best.rows);
    return recommendations.map((own, at) => ({ ...own, explanation: explanations[at] }));
  }

  async rankEach(queries: readonly RankQuery[]): Promise<(Recommendation[] | Error)[]> {
    const { main, trending } = this.state;
    const all = queries.map((query) => {
      try {
        return this.ask(parseOptions('', rankSchema, query));
      } catch (error) {
        if (isInputError(error)) return error;
        throw error;
      }
    });
    const requests = this.requestsOf(all.filter((asked): asked is Asked => !(asked instanceof Error)));
    const { scores } = await scoreChecked(main.recommender, requests, this.controls);
    const ties = new Set(scores).size < scores.length ? await trending.recommender.score(requests) : scores;
    const { offsets, values } = requests.candidates;
    let next = 0;
    return all.map((asked) => {
      if (asked instanceof Error) return asked;
      const first = offsets[next++];
      const order = Array.from(asked.candidates, (_, at) => first + at).sort(
        (left, right) => scores[right] - scores[left] || ties[right] - ties[left],
      );
      return this.present(
        { rows: order.map((at) => values[at]), scores: order.map((at) => scores[at]) },
        main,
      );
    });
  }

  async similar(query: z.output<typeof similarSchema>): Promise<(ArticleSummary & { score: number })[]> {
    const { state, controls, content } = this;
    const [article] = state.shelf.rowsOf([query.article], 'article');
    const asked = this.ask({ at: query.at, history: [query.article] });
    const passes = state.shelf.eligibility(query, asked.time, (row) => timeOf(state, row));
    const isEligible = (row: number): boolean => row !== article && passes(row);
    const { rows, scores } = content.similar
      ? await content.similar(article, query.top, isEligible, controls)
      : await choose(
          state,
          content.ignoresHistory ? await this.titleModel() : content,
          this.requestsOf([asked]),
          query.top,
          isEligible,
          controls,
        );
    return rows.map((row, at) => ({ ...state.shelf.summary(row), score: scores[at] }));
  }

  async explain(query: z.output<typeof explainSchema>): Promise<Explanation> {
    return (
      await this.explainAll(this.ask(query), [...this.state.shelf.rowsOf([query.article], 'article')])
    )[0];
  }

  /** The model without any live ranker around it. */
  private get content(): Recommender {
    const { recommender } = this.state.main;
    return recommender.content ?? recommender;
  }

  /** A model that goes by the history alone has nothing to go by for a new reader. */
  private modelFor({ history }: Asked): Calibrated {
    const { main, trending } = this.state;
    return history.length > 0 || main.recommender.observe || main.recommender.ignoresHistory
      ? main
      : trending;
  }

  private ask({ reader: id, history, at, candidates = [] }: ReaderQuery & { candidates?: string[] }): Asked {
    const { shelf, readers, clock } = this.state;
    const reader = readers.find(id);
    return {
      reader,
      time: at?.getTime() ?? clock,
      history: history ? shelf.rowsOf(history, 'history') : readers.history(reader),
      candidates: shelf.rowsOf([...new Set(candidates)], 'candidates'),
    };
  }

  /** Also passes on the feedback that is due for all of them. */
  private requestsOf(all: Asked[]): Requests {
    const { readers: known, feedback } = this.state;
    const [readers, times] = [
      Int32Array.from(all, ({ reader }) => reader),
      Float64Array.from(all, ({ time }) => time),
    ];
    if (all.length > 0) feedback.release(times.reduce((earliest, time) => Math.min(earliest, time)));
    return {
      readers,
      times,
      histories: toLists(all.map(({ history }) => history)),
      liked: known.reactions('liked', readers),
      disliked: known.reactions('disliked', readers),
      candidates: toLists(all.map(({ candidates }) => candidates)),
    };
  }

  private present({ rows, scores }: Shortlist, { calibration }: Calibrated): Recommendation[] {
    const probabilities = calibration(scores);
    return rows.map((row, at) =>
      Object.assign(this.state.shelf.summary(row), { score: scores[at], probability: probabilities[at] }),
    );
  }

  private async explainAll(asked: Asked, rows: number[]): Promise<Explanation[]> {
    const { shelf, trending } = this.state;
    const { counts } = trending.recommender;
    const explanations = await explainArticles(
      this.content,
      shelf.catalogue,
      this.requestsOf([asked]),
      rows,
      this.controls,
    );
    if (!this.modelFor(asked).recommender.observe) return explanations;
    const recentClicks = (row: number): number =>
      Math.round(
        10 *
          countIn(counts.at(row, Math.min(asked.time, counts.latest)), HALF_LIVES.length - 1, Count.Clicks),
      ) / 10;
    return explanations.map((explanation, at) => ({ ...explanation, recentClicks: recentClicks(rows[at]) }));
  }

  /** For a model that has no notion of one article being like another. */
  private async titleModel(): Promise<Recommender> {
    const { catalogue } = this.state.shelf;
    if (this.byTitles?.of !== catalogue)
      this.byTitles = { of: catalogue, model: await TfIdfRecommender.untuned(catalogue.articles.titles) };
    return this.byTitles.model;
  }
}
