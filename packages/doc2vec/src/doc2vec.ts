import {
  checkInteger,
  IdIndex,
  InputError,
  loadArtifact,
  parseOptions,
  rowOf,
  saveArtifact,
  splitControls,
  zeroVectors,
  type Controls,
  type Vectors,
} from '@newsloom/core';
import { threadCount } from '@newsloom/kernels';
import { encodeTexts, type Text, type Tokenizer } from '@newsloom/text';
import { z } from 'zod';
import { frozenNetwork, inferVectors } from './inference';
import { NearestRows, type Neighbour } from './nearest';
import type { Network } from './network';
import {
  defaultSettings,
  embeddingOptions,
  type Architecture,
  type EmbeddingOptions,
  type EmbeddingSettings,
} from './settings';
import { train, type Weights } from './training';
import { WordVectors } from './word-vectors';

const STORED = { kind: 'doc2vec model', version: 1 };

const doc2VecOptions = embeddingOptions.extend({
  method: z.enum(['dbow', 'dm']).default('dbow'),
  /** Interleaves DBOW with skip-gram. Without it, short texts get far worse vectors. */
  trainWords: z.boolean().default(true),
});
/** Not strict: callers pass on the controls that they gave to `fit`, seed included. */
const inferOptions = z.object({ epochs: embeddingOptions.shape.epochs });

export type Doc2VecOptions = z.input<typeof doc2VecOptions> & Controls;

/** A model as plain data and typed arrays. */
export interface Doc2VecSnapshot {
  settings: EmbeddingSettings & Architecture;
  weights: Weights;
}

interface Stored extends Doc2VecSnapshot {
  customTokenizer: boolean;
}

/** Paragraph vectors (Le and Mikolov, 2014). */
export class Doc2Vec {
  /** One row for each fitted text; zero for a text with no known word. */
  readonly documents: Vectors;
  /** In the same space as the documents. */
  readonly words: WordVectors;
  private readonly vocabulary: IdIndex;
  private readonly search: NearestRows;
  private network?: Network;

  private constructor(
    readonly settings: Readonly<EmbeddingSettings & Architecture>,
    private readonly weights: Weights,
    private readonly tokenizer: Tokenizer | undefined,
    private readonly threads: number | undefined,
  ) {
    this.documents = weights.documents;
    this.words = new WordVectors(weights.words, settings.usesWords ? weights.inputs : weights.outputs);
    this.vocabulary = new IdIndex(weights.words);
    this.search = new NearestRows(weights.documents);
  }

  static async fit(texts: readonly Text[], options: Doc2VecOptions = {}): Promise<Doc2Vec> {
    const [controls, rest] = splitControls(options);
    const { tokenizer, initialWords, method, trainWords, ...given } = parseOptions('', doc2VecOptions, rest);
    const averaged = method === 'dm';
    const settings = {
      ...defaultSettings(texts, initialWords),
      ...given,
      ...{ averaged, usesWords: averaged || trainWords, usesDocuments: true },
    };
    return new Doc2Vec(
      settings,
      await train(texts, settings, { ...controls, tokenizer, initialWords }),
      tokenizer,
      options.threads,
    );
  }

  /** A file holds no code, so a model fitted with a custom tokenizer needs it again here. */
  static async load(
    path: string,
    { tokenizer, threads }: Pick<EmbeddingOptions, 'tokenizer' | 'threads'> = {},
  ): Promise<Doc2Vec> {
    const { settings, weights, customTokenizer } = await loadArtifact<Stored>(path, STORED);
    if (customTokenizer && !tokenizer)
      throw new InputError(
        `${path}: this model was fitted with a custom tokenizer. Pass it as { tokenizer }.`,
      );
    return new Doc2Vec(settings, weights, tokenizer, threads);
  }

  static restore(
    { settings, weights }: Doc2VecSnapshot,
    { tokenizer, threads }: Pick<EmbeddingOptions, 'tokenizer' | 'threads'> = {},
  ): Doc2Vec {
    return new Doc2Vec(settings, weights, tokenizer, threads);
  }

  /** All that `infer` needs, to keep inside a file of your own. The fitted texts' vectors are left out. */
  snapshot(): Doc2VecSnapshot {
    const { settings, weights } = this;
    return { settings, weights: { ...weights, documents: zeroVectors(0, settings.dimensions) } };
  }

  /** Vectors for any texts, with the words frozen. A text always gets the same vector. */
  async infer(texts: readonly Text[], options: Controls & { epochs?: number } = {}): Promise<Vectors> {
    const { epochs = this.settings.epochs } = parseOptions('', inferOptions, options);
    const threads = threadCount(options.threads ?? this.threads);
    const encoded = await encodeTexts(texts, this.vocabulary, { ...options, tokenizer: this.tokenizer });
    if (this.network?.workspace.threads !== threads)
      this.network = frozenNetwork(this.weights, this.settings, threads);
    return inferVectors(this.network, encoded, { ...this.settings, epochs }, options);
  }

  /** The fitted texts nearest to a new text, to a vector, or to the fitted text of that index, which is left out. */
  async nearestDocuments(
    query: string | number | ArrayLike<number>,
    count: number = 10,
  ): Promise<Neighbour[]> {
    if (typeof query === 'string') return this.search.find((await this.infer([query])).data, count);
    if (typeof query !== 'number') return this.search.find(query, count);
    checkInteger('The document index', query, 0, this.documents.rows - 1);
    return this.search.find(rowOf(this.documents, query), count, query);
  }

  save(path: string): Promise<void> {
    const { settings, weights, tokenizer } = this;
    return saveArtifact(path, STORED, {
      settings,
      weights,
      customTokenizer: tokenizer !== undefined,
    } satisfies Stored);
  }
}
