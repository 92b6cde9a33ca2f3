export { InputError } from '@newsloom/core';
export {
  SemanticModel,
  toOntology,
  type PlainData,
  type PlainReader,
  type Ranked,
  type RankOptions,
} from './model';
export { MODELS, optionsOf, SEMANTIC_NAMES, type SemanticName } from './models';
export { SemanticRecommender, type SemanticSnapshot } from './recommender';
export type { Reason } from './scorer';
export type { SemanticOptions } from './settings';
export type { CoOccurrence } from './sources/co-occurrence';
export type { Ontology } from './sources/ontology';
export { MEASURES, SynsetSimilarity, type MeasureName } from './wordnet/similarity';
export { WordNet } from './wordnet/wordnet';
