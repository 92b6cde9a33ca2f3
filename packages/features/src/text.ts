import {
  InputError,
  memoizeWeakly,
  toVectors,
  unitRows,
  type Articles,
  type Controls,
  type NamedVectors,
  type VectorsInput,
  type Vectors,
} from '@newsloom/core';
import type { Chosen } from './kind';
import type { FeatureJob } from './job';
import type { TextEmbedder } from './text-embedder';

interface EmbeddedText {
  /** Each of length 1, or zero. */
  titles: Vectors;
  words?: NamedVectors;
  model?: unknown;
}

type Embedder = Chosen<TextEmbedder>;

function unitTitles({ choice }: Embedder, titles: VectorsInput, { ids }: Articles): Vectors {
  const what = `The text embedder ${choice.name}`;
  const vectors = toVectors(titles, what);
  if (vectors.rows !== ids.length)
    throw new InputError(`${what} gave ${vectors.rows} vectors for ${ids.length} articles.`);
  return unitRows(vectors);
}

/** Unit vectors for articles that came after training. */
export async function inferText(
  embedder: Embedder,
  model: unknown,
  articles: Articles,
  controls: Controls,
): Promise<Vectors> {
  const titles = await embedder.kind.infer?.({ model: model as never, articles, controls }, embedder.choice);
  return unitTitles(embedder, titles ?? [], articles);
}

export function embedText(job: FeatureJob, embedder: Embedder): Promise<EmbeddedText> {
  const {
    catalogue: { articles },
    fittable,
  } = job.data;
  async function compute(): Promise<EmbeddedText> {
    const { controls, notes, wanted } = job;
    const extras = { wantsWords: wanted.includes('words'), cache: job.cached.bind(job) };
    const { titles, words, model } = await embedder.build({ articles, fittable, controls, notes, ...extras });
    return {
      titles: unitTitles(embedder, titles, articles),
      words: words && { names: words.names, vectors: toVectors(words.vectors, 'Word vectors') },
      model,
    };
  }
  const inputs = [articles.titles, articles.categories, articles.categoryNames, fittable];
  return embedder.kind.cachesItself ? compute() : job.stage('titles', [embedder], inputs, compute);
}

/** Words and topics share one run of the text embedder. */
export const embeddedText = memoizeWeakly((job: FeatureJob) => embedText(job, job.spec.textEmbedder));
