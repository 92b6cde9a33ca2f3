import {
  listAt,
  meanRows,
  memoizeWeakly,
  selectRows,
  type Articles,
  type Controls,
  type NamedVectors,
  type Vectors,
} from '@newsloom/core';
import { Doc2Vec, word2vec } from '@newsloom/doc2vec';
import { encodeTexts, tokenize } from '@newsloom/text';
import { z } from 'zod';
import { pretrained } from './pretrained';
import type { TextEmbedder } from './text-embedder';
import { vectorsFromFile } from './vector-file';
import { readWords, vocabularyOf } from './word-file';

/** Those left out take doc2vec's defaults. */
const learned = {
  dimensions: z.int().min(1).max(8192).default(300),
  window: z.int().min(1).max(256).default(15),
  minCount: z.int().min(1).optional(),
  epochs: z.int().min(1).default(20),
};

/** No word starts with this. */
const CATEGORY_MARK = '#';

function withCategories({ titles, categories, categoryNames }: Articles): string[][] {
  return titles.map((title, article) => [
    ...tokenize(title),
    ...Array.from(listAt(categories, article), (category) => CATEGORY_MARK + categoryNames[category]),
  ]);
}

function withoutCategories({ names, vectors }: NamedVectors): NamedVectors {
  const rows = [...names.keys()].filter((row) => !names[row].startsWith(CATEGORY_MARK));
  return { names: rows.map((row) => names[row]), vectors: selectRows(vectors, rows) };
}

async function meanWords(
  articles: Articles,
  { names, vectors }: NamedVectors,
  controls: Controls,
): Promise<Vectors> {
  return meanRows(vectors, await encodeTexts(articles.titles, vocabularyOf(names), controls));
}

/** Each has working memory, which is worth keeping between articles. */
const restored = memoizeWeakly((model: ReturnType<Doc2Vec['snapshot']>) => Doc2Vec.restore(model));

export const TEXT_EMBEDDERS: Record<string, TextEmbedder> = {
  doc2vec: {
    summary: 'Paragraph vectors',
    options: z.object({
      ...learned,
      method: z.enum(['dbow', 'dm']).default('dbow'),
      /** Reads an article's category and subcategory as two more words of its title. */
      categories: z.boolean().default(true),
    }),
    // Every title is inferred, the fitted ones too, so that old and new articles get vectors of one kind.
    async build({ articles, fittable, controls }, { categories, ...options }) {
      const texts = categories ? withCategories(articles) : articles.titles;
      const model = await Doc2Vec.fit(
        Array.from(fittable, (article) => texts[article]),
        { ...options, ...controls },
      );
      return {
        titles: await model.infer(texts, controls),
        words: withoutCategories(model.words),
        model: model.snapshot(),
      };
    },
    infer: ({ model, articles, controls }, { categories }) =>
      restored(model).infer(categories ? withCategories(articles) : articles.titles, controls),
  },
  pretrained,
  'mean-words': {
    summary: "The mean of the title's word vectors, from word2vec or from the file at path",
    options: z.object({ ...learned, path: z.string().optional() }),
    async build({ articles, fittable, controls, notes }, { path, ...options }) {
      const words = path
        ? await readWords(path, articles, (note) => notes?.push(note))
        : await word2vec(
            Array.from(fittable, (article) => articles.titles[article]),
            { ...options, ...controls },
          );
      const model = { names: words.names, vectors: words.vectors };
      return { titles: await meanWords(articles, model, controls), words, model };
    },
    infer: ({ model, articles, controls }) => meanWords(articles, model, controls),
  },
  file: {
    summary: 'Vectors from a file: an article id and its numbers on each line',
    options: z.object({ path: z.string() }),
    build: async ({ articles }, { path }) => ({
      titles: await vectorsFromFile(path, articles.ids, 'an article'),
    }),
  },
};
