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
import { toRequests } from '../pipeline/pipeline';
import type { Request } from '../pipeline/stages';
import { pathTo, type GraphPath } from './graph-path';

export interface Explanation {
  /** The past clicks that weighed most. `weight` is how far the score falls without one. */
  clicks: { id: string; title: string; weight: number }[];
  /** The words of a topic that the article shares with one of those clicks. */
  topic?: string[];
  path?: GraphPath;
  /** A semantic model's concepts, or paths of them. */
  concepts?: string[];
  /** For a live model or a new reader: its recent clicks, with older ones counting less. */
  recentClicks?: number;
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
export async function explainArticles(query: Request, articles: number[]): Promise<Explanation[]> {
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
