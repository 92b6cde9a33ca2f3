export { InputError, rowOf, toArrays, type Progress, type Vectors } from '@newsloom/core';
export { enableFastMath } from '@newsloom/kernels';
export { tokenize, type Text, type Tokenizer } from '@newsloom/text';
export { Doc2Vec, type Doc2VecOptions, type Doc2VecSnapshot } from './doc2vec';
export type { Neighbour } from './nearest';
export type { EmbeddingOptions, EmbeddingSettings } from './settings';
export { WordVectors, type WordFileFormat } from './word-vectors';
export { word2vec, type Word2VecOptions } from './word2vec';
