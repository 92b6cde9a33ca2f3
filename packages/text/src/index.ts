export type { SparseVectors } from '@newsloom/core';
export { TfIdf, type TfIdfSnapshot } from './tf-idf';
export { tokenize, type Tokenizer } from './tokenizer';
export { buildVocabulary, encodeTexts, type EncodingOptions, type Text, type Vocabulary } from './vocabulary';
