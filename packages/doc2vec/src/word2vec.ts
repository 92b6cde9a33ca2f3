import { parseOptions, splitControls, type Controls } from '@newsloom/core';
import type { Text } from '@newsloom/text';
import { z } from 'zod';
import { defaultSettings, embeddingOptions } from './settings';
import { train } from './training';
import { WordVectors } from './word-vectors';

const word2VecOptions = embeddingOptions.extend({
  method: z.enum(['skip-gram', 'cbow']).default('skip-gram'),
});

export type Word2VecOptions = z.input<typeof word2VecOptions> & Controls;

/** Word vectors by skip-gram or CBOW with negative sampling (Mikolov et al., 2013). */
export async function word2vec(texts: readonly Text[], options: Word2VecOptions = {}): Promise<WordVectors> {
  const [controls, rest] = splitControls(options);
  const { tokenizer, initialWords, method, ...given } = parseOptions('', word2VecOptions, rest);
  const settings = { ...defaultSettings(texts, initialWords), window: 5, ...given };
  const architecture = { averaged: method === 'cbow', usesWords: true, usesDocuments: false };
  const { words, inputs } = await train(
    texts,
    { ...settings, ...architecture },
    { ...controls, tokenizer, initialWords },
  );
  return new WordVectors(words, inputs);
}
