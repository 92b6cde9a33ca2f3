export {
  InputError,
  rowOf,
  toArrays,
  type Graph,
  type NamedVectors,
  type Progress,
  type Vectors,
} from '@newsloom/core';
export { enableFastMath } from '@newsloom/kernels';
export type { LinkMetrics } from './evaluation';
export { flatTriples, subgraph, toGraph, type GraphInput, type Subgraph, type Triple } from './graph';
export {
  GraphEmbedding,
  type GraphEmbeddingOptions,
  type Prediction,
  type PredictionOptions,
} from './graph-embedding';
export type { GraphSettings } from './settings';
export { tripleSets, type TripleSet, type TripleSetOptions } from './triple-sets';
export { readVec, writeVec } from './vec-file';
