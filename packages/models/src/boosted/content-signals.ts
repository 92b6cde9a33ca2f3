import {
  distinctOf,
  evenSample,
  feedbackOf,
  hasMoreThanTitles,
  listAt,
  normalise,
  range,
  rowOf,
  selectLists,
  selectRows,
  setRows,
  toLists,
  resized,
  toVectors,
  yieldToEventLoop,
  zeroVectors,
  type Articles,
  type Controls,
  type Requests,
  type TrainingData,
  type Vectors,
} from '@newsloom/core';
import { HOUR } from '../activity/click-counts';
import { firstSeenIn } from '../live/visits';
import { crossProducts, product } from '../linear-algebra';
import type { Model } from '../model';
import { countTextWords, countWords, type WordCounts } from '../title-words';
import { articleInputs, hashOf, mainCategories } from './article-inputs';
import { clicksAndExpected, fitClickPriors, FOLDS } from './click-prior';
import { fitProjection, PROJECTED_DIMENSIONS } from './projection';
import { WordSimilarity } from '../word-similarity';

/** A table of signals begins with these columns. */
export const CONTENT_COLUMNS = [
  'content.score',
  'similarity.mean',
  'similarity.softMax',
  'similarity.max',
  'similarity.last',
  'similarity.recent',
  'words.all',
  'words.recent',
  'article.clickPrior',
  'article.titleLength',
  'article.earlierReads',
  'since.seenInTraining',
] as const;

const MAX_CLICKS = { all: 1000, words: 200, recent: 5 };
/** The projection is learned from at most this many readers, and the prior from this many articles. */
const MAX_SAMPLE = 20_000;
const ARTICLES_PER_BATCH = 8192;
/** After training, a new article's age is unknown. So ages below this many hours are hidden in training too. */
const MIN_KNOWN_AGE = 12;

export interface ContentSnapshot {
  categories: number[];
  /** A row for each projected dimension, and then one for each fold's prior. */
  weights: Vectors;
  words: WordCounts;
  /** For each article of the training catalogue: how many training readers had read it before the log began. */
  earlierReads: Float32Array;
  /** Likewise: when the training and validation parts first name it. */
  firstSeen: Float64Array;
  /** For each article: its projection at length 1, and its prior. */
  projected: Vectors;
  priors: Vectors;
}

/** Reused from one request to the next. */
let room: Float32Array = new Float32Array();

const foldOf = (title: string): number => hashOf(title) % FOLDS;

/** ≈ exp(5x) for a cosine x, at a fraction of the cost. */
function exp5(x: number): number {
  let y = 1 + (5 / 32) * x;
  y *= y;
  y *= y;
  y *= y;
  y *= y;
  return y * y;
}

/** What a candidate's text says: alone, and beside the reader's history. */
export class ContentSignals {
  private words: WordSimilarity;

  constructor(
    private readonly content: Model,
    private articles: Articles,
    readonly snapshot: ContentSnapshot,
  ) {
    this.words = WordSimilarity.of(articles, snapshot.words);
  }

  /** `content` is fitted already. */
  static async fit(
    content: Model,
    { catalogue: { articles }, train, validation, fittable }: TrainingData,
    controls: Controls,
  ): Promise<ContentSignals> {
    const count = articles.ids.length;
    const categories = mainCategories(articles, fittable);
    const inputsOf = (rows: Int32Array): Promise<Vectors> =>
      articleInputs(content, articles, categories, rows, controls);

    const latest = Int32Array.from(
      new Map(Array.from(train.readers, (reader, impression) => [reader, impression])).values(),
    );
    const withClicks = latest.filter((impression) => listAt(train.histories, impression).length > 1);
    const histories = selectLists(train.histories, evenSample(withClicks, MAX_SAMPLE), MAX_CLICKS.all);
    const { distinct, places } = distinctOf(histories.values);
    const projection = fitProjection(await inputsOf(distinct), { ...histories, values: places });

    const { clicks, expected } = clicksAndExpected(train, count);
    const shown = evenSample(
      range(count).filter((row) => expected[row] > 0),
      MAX_SAMPLE,
    );
    const [itsClicks, itsExpected] = [clicks, expected].map((column) =>
      Array.from(shown, (row) => column[row]),
    );
    const priors = fitClickPriors(
      await inputsOf(shown),
      itsClicks,
      itsExpected,
      shown.map((row) => foldOf(articles.titles[row])),
    );

    // A click of the log itself would give its own label away.
    const earlierReads = new Float32Array(count);
    const { readers, clicked } = feedbackOf(train);
    const inLog = Map.groupBy(readers.keys(), (index) => readers[index]);
    for (const impression of latest) {
      const logged = new Set(selectLists(clicked, inLog.get(train.readers[impression]) ?? []).values);
      for (const article of listAt(train.histories, impression))
        earlierReads[article] += Number(!logged.has(article));
    }
    const signals = new ContentSignals(content, articles, {
      categories,
      weights: toVectors([...projection, ...priors], 'The projection'),
      words: (hasMoreThanTitles(articles) ? countTextWords : countWords)(articles, fittable),
      earlierReads,
      firstSeen: firstSeenIn([train, validation], count),
      projected: zeroVectors(0, PROJECTED_DIMENSIONS),
      priors: zeroVectors(0, 1),
    });
    await signals.update(articles, range(count), controls);
    return signals;
  }

  /** The content model has the articles at `changed` already. */
  async update(articles: Articles, changed: Int32Array, controls: Controls): Promise<void> {
    const { categories, weights, projected, priors } = this.snapshot;
    if (articles.titles !== this.articles.titles)
      this.words = WordSimilarity.of(articles, this.snapshot.words);
    this.articles = articles;
    for (let first = 0; first < changed.length; first += ARTICLES_PER_BATCH) {
      const rows = changed.subarray(first, first + ARTICLES_PER_BATCH);
      const outputs = product(
        await articleInputs(this.content, articles, categories, rows, controls),
        weights,
        { transposeB: true },
      );
      const [vectors, values] = [zeroVectors(rows.length, PROJECTED_DIMENSIONS), zeroVectors(rows.length, 1)];
      rows.forEach((row, index) => {
        if (articles.titles[row] === '') return;
        rowOf(vectors, index).set(rowOf(outputs, index).subarray(0, PROJECTED_DIMENSIONS));
        normalise(rowOf(vectors, index));
        values.data[index] = rowOf(outputs, index)[PROJECTED_DIMENSIONS + foldOf(articles.titles[row])];
      });
      setRows(projected, vectors, rows);
      setRows(priors, values, rows);
      await yieldToEventLoop(controls);
    }
  }

  /** For each candidate, the sum of its cosines to the latest clicks. */
  affinities(history: Int32Array, candidates: number[]): Float32Array {
    const { data } = this.snapshot.projected;
    const [sum, products] = [new Float64Array(PROJECTED_DIMENSIONS), new Float32Array(candidates.length)];
    const width = sum.length;
    for (let click = Math.max(0, history.length - MAX_CLICKS.words); click < history.length; click++)
      for (let column = 0, first = history[click] * width; column < width; column++)
        sum[column] += data[first + column];
    for (let place = 0; place < candidates.length; place++) {
      let total = 0;
      for (let column = 0, first = candidates[place] * width; column < width; column++)
        total += sum[column] * data[first + column];
      products[place] = total;
    }
    return products;
  }

  /** Fills CONTENT_COLUMNS, the first only with `hasScore`, and gives each candidate's most similar click, or -1. */
  async fill(
    { data, dimensions }: Vectors,
    requests: Requests,
    hasScore: boolean,
    controls: Controls,
  ): Promise<Int32Array> {
    const { projected, priors, earlierReads, firstSeen } = this.snapshot;
    const scores = hasScore
      ? await this.content.score(requests, controls)
      : new Float32Array(requests.candidates.values.length);
    const nearest = new Int32Array(scores.length).fill(-1);
    requests.readers.forEach((_, request) => {
      const list = listAt(requests.candidates, request);
      const clicks = listAt(requests.histories, request).subarray(-MAX_CLICKS.all);
      const count = clicks.length;
      const rows = toLists([list, clicks]).values;
      room = resized(room, rows.length * PROJECTED_DIMENSIONS);
      const cosines = crossProducts(selectRows(projected, rows, room), list.length);
      const [recentWords, allWords] = this.words.cosines(clicks, list, [MAX_CLICKS.recent, MAX_CLICKS.words]);
      for (let place = 0; place < list.length; place++) {
        const [row, article] = [requests.candidates.offsets[request] + place, list[place]];
        let sum = 0;
        let soft = 0;
        let recent = 0;
        let max = -Infinity;
        for (let click = 0; click < count; click++) {
          const cosine = cosines[place * count + click];
          sum += cosine;
          soft += exp5(cosine);
          if (click >= count - MAX_CLICKS.recent) recent += cosine;
          if (cosine < max) continue;
          max = cosine;
          nearest[row] = clicks[click];
        }
        let cell = row * dimensions;
        data[cell++] = scores[row];
        data[cell++] = sum / count;
        data[cell++] = Math.log(soft / count) / 5;
        data[cell++] = count > 0 ? max : NaN;
        data[cell++] = count > 0 ? cosines[(place + 1) * count - 1] : NaN;
        data[cell++] = recent / Math.min(count, MAX_CLICKS.recent);
        data[cell++] = allWords[place];
        data[cell++] = recentWords[place];
        data[cell++] = priors.data[article];
        data[cell++] = this.articles.titles[article].length;
        data[cell++] = earlierReads[article] ?? 0;
        const age = (requests.times[request] - firstSeen[article]) / HOUR;
        data[cell] = age >= MIN_KNOWN_AGE ? age : NaN;
      }
    });
    return nearest;
  }
}
