import { type Controls, type NamedVectors } from '@newsloom/core';
import type { Text, Tokenizer } from '@newsloom/text';
import { z } from 'zod';

const settingsSchema = z.strictObject({
  dimensions: z.int().min(1).max(8192),
  /** The furthest neighbour that a word predicts. Nearer ones weigh more. */
  window: z.int().min(1).max(256),
  /** Words that occur less often are left out. */
  minCount: z.int32().min(1),
  /** Negative samples for each prediction. */
  negatives: z.int().min(1).max(100),
  /** Words more frequent than about this share of the text are thinned out; 0 keeps all. */
  subsampling: z.number().min(0).max(1),
  epochs: z.int32().min(1),
  /** Falls linearly to nearly 0. */
  learningRate: z.number().min(0).max(1),
  seed: z.int32().min(0),
});

/** The defaults depend on the texts, so `defaultSettings` has them. */
export const embeddingOptions = settingsSchema.partial().extend({
  tokenizer: z.custom<Tokenizer>((value) => typeof value === 'function', 'Expected a function').optional(),
  /** Pretrained vectors that the corpus's words start from. */
  initialWords: z
    .custom<NamedVectors>((value) => 'vectors' in Object(value), 'Expected { names, vectors }')
    .optional(),
});

export type EmbeddingSettings = z.output<typeof settingsSchema>;
export type EmbeddingOptions = z.input<typeof embeddingOptions> & Controls;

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
