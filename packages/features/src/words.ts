import {
  addScaled,
  dot,
  IdIndex,
  rowOf,
  selectLists,
  selectRows,
  type Lists,
  type NamedVectors,
  type SparseVectors,
  type Vectors,
} from '@newsloom/core';
import { encodeTexts, TfIdf, tokenize, type TfIdfSnapshot } from '@newsloom/text';
import type { FeatureJob } from './job';

export interface WordFeatures {
  names: readonly string[];
  wordVectors: Vectors;
  /** Each article's known words, as rows of `wordVectors`. */
  titles: Lists;
  abstracts?: Lists;
}

/** GloVe's vectors are about this long, and the papers' layers were made for them. */
const TYPICAL_LENGTH = 5;

/** In place. Each word counts as often as it occurs. */
function standardise(vectors: Vectors, occurrences: Int32Array, centre: boolean): void {
  const shares = new Float64Array(vectors.rows);
  for (const word of occurrences) shares[word] += 1 / occurrences.length;
  const mean = new Float32Array(vectors.dimensions);
  if (centre) shares.forEach((share, word) => addScaled(mean, rowOf(vectors, word), share));
  let squares = 0;
  shares.forEach((share, word) => {
    const row = rowOf(vectors, word);
    addScaled(row, mean, -1);
    squares += share * dot(row, row);
  });
  const factor = TYPICAL_LENGTH / (Math.sqrt(squares) || TYPICAL_LENGTH);
  for (let at = 0; at < vectors.data.length; at++) vectors.data[at] *= factor;
}

export async function wordFeatures(
  { data, settings, controls }: FeatureJob,
  { names, vectors }: NamedVectors,
): Promise<WordFeatures> {
  const { articles } = data.catalogue;
  const vocabulary = new IdIndex(names);
  const titles = await encodeTexts(articles.titles, vocabulary, controls);
  const abstracts = articles.abstracts?.some(Boolean)
    ? await encodeTexts(articles.abstracts, vocabulary, controls)
    : undefined;
  const wordVectors = { ...vectors, data: vectors.data.slice() };
  standardise(wordVectors, selectLists(titles, data.fittable).values, settings.centre);
  return { names, wordVectors, titles, abstracts };
}

export interface TfIdfFeatures {
  tfIdf: SparseVectors;
  /** A row for each column of `tfIdf`. */
  wordVectors: Vectors;
  model: TfIdfSnapshot;
}

/** Over the words that have a vector. */
export async function tfIdfFeatures(
  { data, controls }: FeatureJob,
  { names, wordVectors }: WordFeatures,
): Promise<TfIdfFeatures> {
  const { titles } = data.catalogue.articles;
  const vocabulary = new IdIndex(names);
  const tokenizer = (text: string): string[] =>
    tokenize(text).filter((word) => vocabulary.indexOf(word) >= 0);
  const model = await TfIdf.fit(
    Array.from(data.fittable, (article) => titles[article]),
    { ...controls, tokenizer },
  );
  const rows = model.words.ids.map((word) => vocabulary.indexOf(word));
  return {
    tfIdf: await model.transform(titles),
    wordVectors: selectRows(wordVectors, rows),
    model: model.snapshot(),
  };
}
