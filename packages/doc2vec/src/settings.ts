import { checkInteger, checkNumber, type Controls, type NamedVectors } from '@newsloom/core';
import type { Text, Tokenizer } from '@newsloom/text';

export interface EmbeddingSettings {
  dimensions: number;
  /** The furthest neighbour that a word predicts. Nearer ones weigh more. */
  window: number;
  /** Words that occur less often are left out. */
  minCount: number;
  /** Negative samples for each prediction. */
  negatives: number;
  /** Words more frequent than about this share of the text are thinned out; 0 keeps all. */
  subsampling: number;
  epochs: number;
  /** Falls linearly to nearly 0. */
  learningRate: number;
  seed: number;
}

export interface EmbeddingOptions extends Partial<EmbeddingSettings>, Controls {
  tokenizer?: Tokenizer;
  /** Pretrained vectors that the corpus's words start from. */
  initialWords?: NamedVectors;
}

/** What the network predicts from. */
export interface Architecture {
  /** The mean of the context (CBOW, DM), rather than each part alone (skip-gram, DBOW). */
  averaged: boolean;
  usesWords: boolean;
  usesDocuments: boolean;
}

const SMALL_CORPUS = 1000;
/** A tiny corpus gets more epochs by default: enough to train this many words, up to the limit. */
const MIN_WORDS = 200_000;
const MAX_EPOCHS = 300;
const CHARACTERS_PER_WORD = 6;

function defaultEpochs(texts: readonly Text[]): number {
  let words = 0;
  for (const text of texts)
    words += typeof text === 'string' ? text.length / CHARACTERS_PER_WORD : (text?.length ?? 0);
  return Math.max(20, Math.min(MAX_EPOCHS, Math.ceil(MIN_WORDS / words)));
}

export function defaultSettings(texts: readonly Text[], initialWords?: NamedVectors): EmbeddingSettings {
  return {
    dimensions: initialWords?.vectors.dimensions ?? 300,
    window: 15,
    minCount: texts.length < SMALL_CORPUS ? 1 : 3,
    negatives: 5,
    subsampling: 0.001,
    epochs: defaultEpochs(texts),
    learningRate: 0.025,
    seed: 1,
  };
}

export function checkSettings(settings: EmbeddingSettings): void {
  checkInteger('dimensions', settings.dimensions, 1, 8192);
  checkInteger('window', settings.window, 1, 256);
  checkInteger('minCount', settings.minCount);
  checkInteger('negatives', settings.negatives, 1, 100);
  checkNumber('subsampling', settings.subsampling, 0, 1);
  checkInteger('epochs', settings.epochs);
  checkNumber('learningRate', settings.learningRate, 0, 1);
  checkInteger('seed', settings.seed, 0);
}
