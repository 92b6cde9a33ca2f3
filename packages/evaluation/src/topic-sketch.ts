import {
  evenSample,
  isZero,
  range,
  rowOf,
  selectRows,
  topIndices,
  type Controls,
  type Topics,
  type Vectors,
} from '@newsloom/core';
import { topicWeights, Umap } from '@newsloom/topic-cluster';

const MAX_ARTICLES = 2500;
const MIN_ARTICLES = 20;

/** A sample of a model's articles, laid out for a map. */
export interface TopicSketch {
  articles: Int32Array;
  topics: Int32Array;
  positions: Vectors;
  words: string[][];
}

export async function sketchTopics(
  { vectors, centroids, words }: Topics,
  { threads }: Controls,
): Promise<TopicSketch | undefined> {
  const articles = evenSample(range(vectors.rows), MAX_ARTICLES).filter(
    (row) => !isZero(rowOf(vectors, row)),
  );
  if (articles.length < MIN_ARTICLES) return undefined;
  const sample = selectRows(vectors, articles);
  const weights = await topicWeights(sample, centroids, { threads });
  const { embedding: positions } = await Umap.fit(sample, { threads, metric: 'cosine' });
  return {
    articles,
    topics: articles.map((_, row) => topIndices(rowOf(weights, row), 1)[0]),
    positions,
    words,
  };
}
