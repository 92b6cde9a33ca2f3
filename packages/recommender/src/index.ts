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
export type { Features, Kind, LaterInputs } from '@newsloom/features';
export {
  createRecommender,
  listChoices,
  partContract,
  recommenderContract,
  scoreLogs,
  type Checks,
  type Listing,
  type Parts,
  type PresetName,
  type RecommenderOptions,
} from '@newsloom/models';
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
