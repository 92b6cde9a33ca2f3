export {
  InputError,
  type Feedback,
  type FitReport,
  type Recommender,
  type Requests,
  type TrainingData,
} from '@newsloom/core';
export { generateNewsroom, readDataset } from '@newsloom/datasets';
export { enableFastMath } from '@newsloom/kernels';
export { parseOptions } from '@newsloom/layers';
export {
  contentChoice,
  createRecommender,
  isPreset,
  LIVE_MODEL,
  settingsOf,
  type PresetName,
  type RecommenderOptions,
} from './create';
export type { Features, LaterInputs } from './features/features';
export { CODE_ID } from './generated/source-id';
export { checkTimes, scoreLogs } from './live/replay';
export type { ModelOptions } from './model';
export type { NeuralOverrides, NeuralSettings } from './neural/settings';
export type { Kind } from './parts/kind';
export { NETWORK_SLOTS } from './neural/network';
export { Registry, SAFE_NAME, SLOTS, type Parts, type Slot } from './parts/registry';
export type { Checks } from './contract/checks';
export { partContract } from './contract/parts';
export { recommenderContract } from './contract/recommender';
export { listChoices, type KindListing, type Listing, type OptionListing } from './listing';
export type { Recommendation } from './serving/answers';
export type { Explanation } from './serving/explanation';
export {
  articleSchema,
  explainSchema,
  idSchema,
  rankSchema,
  recommendSchema,
  similarSchema,
  timeSchema,
  type ExplainQuery,
  type NewArticle,
  type RankQuery,
  type ReaderEvent,
  type RecommendQuery,
  type SimilarQuery,
} from './serving/schemas';
export { TrainedModel, type LoadOptions } from './serving/trained-model';
