import {
  fullText,
  isZero,
  range,
  rowOf,
  selectRows,
  type SeededControls,
  type Vectors,
} from '@newsloom/core';
import type { Titles } from '@newsloom/datasets';
import { Doc2Vec } from '@newsloom/doc2vec';
import { encodeCached } from '@newsloom/features';
import { TopicModel, Umap, type Assignment } from '@newsloom/topic-cluster';
import { periodsOf, type Periods } from './periods';

interface Topic {
  /** Numbered from 0, the largest first. */
  topic: number;
  size: number;
  words: string[];
  typical: { id: string; title: string }[];
  /** Its articles in each period. */
  counts?: number[];
}

export interface Analysis extends Assignment {
  found: Topic[];
  periods?: Periods;
  /** The articles on the map: those with a known word. */
  mapped: Int32Array;
  positions: Vectors;
}

export interface AnalysisOptions {
  topics?: number;
  minSize: number;
  encoder?: string;
  cache: string | false;
}

/** A small corpus needs more passes: about this many characters in all, within the bounds below. */
const CHARACTERS_TO_TRAIN = 4e7;
const [MIN_EPOCHS, MAX_EPOCHS] = [20, 100];
/** Of many long texts, doc2vec reads the beginnings: about this many characters in all, and of each at least so many. */
const CHARACTERS_READ = { all: 5e6, each: 500 };

async function learnVectors(whole: string[], controls: SeededControls): Promise<Vectors> {
  const texts = whole.map((text) =>
    text.slice(0, Math.max(CHARACTERS_READ.each, CHARACTERS_READ.all / whole.length)),
  );
  const characters = texts.reduce((sum, text) => sum + text.length, 0);
  const epochs = Math.max(MIN_EPOCHS, Math.min(MAX_EPOCHS, Math.round(CHARACTERS_TO_TRAIN / characters)));
  // Inference gives copies of a text one vector, which fitting does not.
  return (await Doc2Vec.fit(texts, { ...controls, epochs })).infer(texts, {
    ...controls,
    epochs: MIN_EPOCHS,
  });
}

export async function analyse(
  articles: Titles,
  { topics, minSize, encoder, cache }: AnalysisOptions,
  controls: SeededControls,
): Promise<Analysis> {
  const { ids, titles, publishedAt } = articles;
  const texts = titles.map((_, article) => fullText(articles, article));
  const { seed, ...unseeded } = controls;
  const vectors = await (encoder === undefined
    ? learnVectors(texts, controls)
    : encodeCached(texts, encoder, cache || undefined, unseeded));
  const unmerged = await TopicModel.fit(vectors, { ...unseeded, seed, minClusterSize: minSize });
  const model = topics ? await unmerged.mergeTo(topics, vectors, controls) : unmerged;
  const mapped = range(vectors.rows).filter((row) => !isZero(rowOf(vectors, row)));
  const { embedding: positions } = await Umap.fit(selectRows(vectors, mapped), {
    ...controls,
    metric: 'cosine',
  });
  const periods = publishedAt && periodsOf(publishedAt);
  const found: Topic[] = (await model.describe(texts, unseeded)).map((words, topic) => ({
    topic,
    size: model.sizes[topic],
    words,
    typical: model
      .typicalDocuments(topic, 3)
      .map((article) => ({ id: ids[article], title: titles[article] })),
    counts: periods?.starts.map(() => 0),
  }));
  periods?.ofArticle.forEach((period, article) => {
    const counts = found[model.assignment.topics[article]]?.counts;
    if (counts && period >= 0) counts[period]++;
  });
  return { ...model.assignment, found, periods, mapped, positions };
}
