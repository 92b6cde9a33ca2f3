import { checkInteger, checkNumber, type Controls, type NamedVectors } from '@newsloom/core';
import type { Tokenizer } from '@newsloom/text';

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

export function defaultSettings(textCount: number, initialWords?: NamedVectors): EmbeddingSettings {
  return {
    dimensions: initialWords?.vectors.dimensions ?? 300,
    window: 15,
    minCount: textCount < SMALL_CORPUS ? 1 : 3,
    negatives: 5,
    subsampling: 0.001,
    epochs: 20,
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
