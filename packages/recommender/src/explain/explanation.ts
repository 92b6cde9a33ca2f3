import {
  evenSample,
  memoizeWeakly,
  range,
  rowOf,
  selectRequests,
  selectRows,
  toLists,
  topIndices,
  type Topics,
  type Vectors,
} from '@newsloom/core';
import { CosineIndex } from '@newsloom/kernels';
import { Count, countIn, HALF_LIVES, type Model } from '@newsloom/models';
import { toRequests } from '../pipeline/run';
import type { Request } from '../pipeline/stages';
import { pathTo } from './graph-path';
import { reasonsFor, type Details } from './reasons';

export interface Explanation extends Details {
  /** In a reader's words, the weightiest first. */
  reasons: string[];
}

const MAX = { clicksTried: 100, clicks: 3, words: 5, concepts: 5 };
/** Some models scale a request's scores together, so an article is never scored alone. */
const OTHER_CANDIDATES = 8;
/** A topic is shared when it is among the nearest this many for both articles. */
const NEAREST_TOPICS = 2;
const topicIndex = memoizeWeakly((centroids: Vectors) => new CosineIndex(centroids, 1));

function sharedTopic(
  { vectors, centroids, words }: Topics,
  article: number,
  clicks: number[],
): string[] | undefined {
  const cosines = topicIndex(centroids).similarities(selectRows(vectors, [article, ...clicks]));
  const [ofArticle, ...others] = Array.from({ length: cosines.rows }, (_, row) =>
    topIndices(rowOf(cosines, row), NEAREST_TOPICS).filter((topic) => rowOf(cosines, row)[topic] > 0),
  );
  const topic = ofArticle.find((topic) => others.some((nearest) => nearest.includes(topic)));
  return topic === undefined ? undefined : words[topic].slice(0, MAX.words);
}

/** Asks the model itself: each of the latest clicks is left out in turn, and the articles are scored again. */
async function explainByContent(query: Request, articles: number[]): Promise<Details[]> {
  const { model, catalogue, history, controls } = query;
  const { ids, titles } = catalogue.articles;
  const request = toRequests([query], [[]]);
  const tried = model.traits.ignoresHistory
    ? []
    : [...new Set(history.toReversed())].slice(0, MAX.clicksTried);
  const candidates = [...articles, ...evenSample(range(ids.length), OTHER_CANDIDATES)];
  const histories = [history, ...tried.map((click) => history.filter((row) => row !== click))];
  const requests = {
    ...selectRequests(request, new Int32Array(histories.length)),
    histories: toLists(histories),
    candidates: toLists(histories.map(() => candidates)),
  };
  const scores = await model.score(requests, controls);
  return articles.map((article, at) => {
    const weights = tried.map((_, click) => scores[at] - scores[(click + 1) * candidates.length + at]);
    const clicks = topIndices(weights, MAX.clicks)
      .map((click) => ({ row: tried[click], weight: weights[click] }))
      // Anything smaller is rounding.
      .filter(({ weight }) => weight > 1e-5 * Math.abs(scores[at]));
    const { topics, usesEntities } = model.traits;
    const concepts = model.traits.explain?.(request, 0, article).slice(0, MAX.concepts);
    return {
      clicks: clicks.map(({ row, weight }) => ({ id: ids[row], title: titles[row], weight })),
      topic:
        topics &&
        sharedTopic(
          topics,
          article,
          clicks.map(({ row }) => row),
        ),
      path: usesEntities ? pathTo(catalogue, clicks, article) : undefined,
      concepts: concepts?.map(({ labels }) => labels.join(' → ')),
    };
  });
}

/** Explains some articles of a request's list. `model` is the trained one, and `candidates` all that was scored with them. */
export async function explainArticles(
  request: Request,
  model: Model,
  articles: number[],
  candidates: ArrayLike<number>,
): Promise<Explanation[]> {
  const { counts } = request.activity.at(request.time);
  const list = [...new Set([...articles, ...Array.from(candidates)])];
  const evidence = await request.model.traits.evidence?.(toRequests([request], [list]), request.controls);
  return (await explainByContent({ ...request, model: model.content }, articles)).map((details, index) => {
    const record = counts.at(articles[index], Math.min(request.time, counts.latest));
    if (request.model.live)
      details.recentClicks = Math.round(10 * countIn(record, HALF_LIVES.length - 1, Count.Clicks)) / 10;
    return { reasons: reasonsFor(request, articles[index], details, evidence?.[index]), ...details };
  });
}
