import { isZero, range, rowOf, selectRows, type SeededControls, type Vectors } from '@newsloom/core';
import type { Titles } from '@newsloom/datasets';
import { Doc2Vec, tokenize } from '@newsloom/doc2vec';
import { TopicModel, Umap, type Assignment } from '@newsloom/topic-cluster';

interface Topic {
  /** Numbered from 0, the largest first. */
  topic: number;
  size: number;
  words: string[];
  typical: { id: string; title: string }[];
}

export interface Analysis extends Assignment {
  found: Topic[];
  /** The articles on the map: those with a known word. */
  mapped: Int32Array;
  positions: Vectors;
}

/** A small corpus needs more passes: about this many characters in all, within the bounds below. */
const CHARACTERS_TO_TRAIN = 4e7;
const [MIN_EPOCHS, MAX_EPOCHS] = [20, 100];

export async function analyse(
  { ids, titles }: Titles,
  { topics, minSize }: { topics?: number; minSize: number },
  controls: SeededControls,
): Promise<Analysis> {
  const characters = titles.reduce((sum, title) => sum + title.length, 0);
  const epochs = Math.max(MIN_EPOCHS, Math.min(MAX_EPOCHS, Math.round(CHARACTERS_TO_TRAIN / characters)));
  const text = await Doc2Vec.fit(titles, { ...controls, epochs });
  // Inference gives copies of a title one vector, which fitting does not.
  const vectors = await text.infer(titles, { ...controls, epochs: MIN_EPOCHS });
  const unmerged = await TopicModel.fit(vectors, { ...controls, minClusterSize: minSize });
  const model = topics ? await unmerged.mergeTo(topics, vectors, controls) : unmerged;
  const mapped = range(vectors.rows).filter((row) => !isZero(rowOf(vectors, row)));
  const { embedding: positions } = await Umap.fit(selectRows(vectors, mapped), {
    ...controls,
    metric: 'cosine',
  });
  const found = model.keywords(titles.map(tokenize)).map((words, topic) => ({
    topic,
    size: model.sizes[topic],
    words,
    typical: model
      .typicalDocuments(topic, 3)
      .map((article) => ({ id: ids[article], title: titles[article] })),
  }));
  return { ...model.assignment, found, mapped, positions };
}
