import { checkChoice, splitControls, withDefaults } from '@newsloom/core';
import type { Text } from '@newsloom/text';
import { defaultSettings, type EmbeddingOptions } from './settings';
import { train } from './training';
import { WordVectors } from './word-vectors';

const METHODS = ['skip-gram', 'cbow'] as const;

export interface Word2VecOptions extends EmbeddingOptions {
  method?: (typeof METHODS)[number];
}

/** Word vectors by skip-gram or CBOW with negative sampling (Mikolov et al., 2013). */
export async function word2vec(texts: readonly Text[], options: Word2VecOptions = {}): Promise<WordVectors> {
  const [controls, { tokenizer, initialWords, method = 'skip-gram', ...given }] = splitControls(options);
  const settings = withDefaults({ ...defaultSettings(texts, initialWords), window: 5 }, given);
  const architecture = {
    averaged: checkChoice('method', method, METHODS) === 'cbow',
    usesWords: true,
    usesDocuments: false,
  };
  const { words, inputs } = await train(
    texts,
    { ...settings, ...architecture },
    { ...controls, tokenizer, initialWords },
  );
  return new WordVectors(words, inputs);
}
