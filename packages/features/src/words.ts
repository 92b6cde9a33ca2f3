import {
  addScaled,
  dot,
  memoizeWeakly,
  rowOf,
  selectLists,
  selectRows,
  type NamedVectors,
  type Vectors,
} from '@newsloom/core';
import { encodeTexts, TfIdf, tokenize, type TfIdfSnapshot } from '@newsloom/text';
import type { Featurizer, NewRows } from './featurizer';
import type { FeatureJob } from './job';
import { checkKind, chooseKind } from './kind';
import { embeddedText, embedText } from './text';
import { TEXT_EMBEDDERS } from './text-embedders';
import { readWords, vocabularyOf } from './word-file';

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

async function initialWords(job: FeatureJob): Promise<NamedVectors> {
  const { settings, seed } = job.spec;
  if (settings.words.path !== undefined)
    return readWords(settings.words.path, job.data.catalogue.articles, (note) => job.notes.push(note));
  // For a text embedder that gives no word vectors.
  const wordEmbedder = chooseKind(
    TEXT_EMBEDDERS,
    checkKind('textEmbedder', TEXT_EMBEDDERS, { name: 'doc2vec' }),
    seed,
    true,
  );
  return (await embeddedText(job)).words ?? ((await embedText(job, wordEmbedder)).words as NamedVectors);
}

/** Word vectors, and each title and abstract as a list of words. */
export const words: Featurizer = {
  async fit(job, { computed }) {
    const { data, spec, controls } = job;
    const { articles } = data.catalogue;
    const { names, vectors } = await initialWords(job);
    const titles = await encodeTexts(articles.titles, vocabularyOf(names), controls);
    const abstracts = articles.abstracts?.some(Boolean)
      ? await encodeTexts(articles.abstracts, vocabularyOf(names), controls)
      : undefined;
    const wordVectors = { ...vectors, data: vectors.data.slice() };
    standardise(wordVectors, selectLists(titles, data.fittable).values, spec.settings.centre);
    computed.words = { names, wordVectors, titles, abstracts };
  },
  async transform(articles, { computed: { words } }) {
    const changes: NewRows[] = [];
    for (const key of ['titles', 'abstracts'] as const)
      if (words[key])
        changes.push([
          words[key],
          await encodeTexts(articles[key] ?? articles.ids.map(() => ''), vocabularyOf(words.names)),
        ]);
    return changes;
  },
};

export const restoredTfIdf = memoizeWeakly((model: TfIdfSnapshot) => TfIdf.restore(model));

/** The titles' TF-IDF, over the words that have a vector. */
export const tfIdf: Featurizer = {
  needs: ['words'],
  async fit({ data, controls }, { computed }) {
    const { titles } = data.catalogue.articles;
    const vocabulary = vocabularyOf(computed.words.names);
    const tokenizer = (text: string): string[] =>
      tokenize(text).filter((word) => vocabulary.indexOf(word) >= 0);
    const model = await TfIdf.fit(
      Array.from(data.fittable, (article) => titles[article]),
      { ...controls, tokenizer },
    );
    const rows = model.words.ids.map((word) => vocabulary.indexOf(word));
    computed.tfIdf = {
      tfIdf: await model.transform(titles),
      wordVectors: selectRows(computed.words.wordVectors, rows),
      model: model.snapshot(),
    };
  },
  transform: async ({ titles }, { computed: { tfIdf } }) => [
    [tfIdf.tfIdf, await restoredTfIdf(tfIdf.model).transform(titles)],
  ],
};
