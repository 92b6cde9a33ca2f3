export {
  InputError,
  type Feedback,
  type FitReport,
  type Recommender,
  type Requests,
  type Scorer,
  type Shortlist,
  type TrainingData,
} from '@newsloom/core';
export { generateNewsroom, readDataset } from '@newsloom/datasets';
export type { GraphEmbedder, Kind, TextEmbedder } from '@newsloom/features';
export { enableFastMath } from '@newsloom/kernels';
export {
  createRecommender,
  graphEmbedderContract,
  listChoices,
  partContract,
  recommenderContract,
  scoreLogs,
  textEmbedderContract,
  type Checks,
  type Features,
  type LaterInputs,
  type Listing,
  type PresetName,
  type RecommenderOptions,
} from '@newsloom/models';
export { stageContract } from './contract';
export type { Explanation } from './explain/explanation';
export { onLoggedLists } from './pipeline/logged';
export { fitPipeline, LIST_LENGTH, replayLogs, type Replayed } from './replay';
export type { CandidateSource, Filter, Request, Reranker, Stages } from './pipeline/stages';
export { stagesOf, type Parts } from './pipeline/user-stages';
export type { Rule } from './pipeline/rules';
export type { Recommendation } from './queries';
export {
  articleSchema,
  explainSchema,
  idSchema,
  ORDERS,
  rankSchema,
  recommendSchema,
  ruleSchema,
  searchSchema,
  similarSchema,
  trendingSchema,
  type NewRule,
  type SearchQuery,
  type TrendingQuery,
  timeSchema,
  type ExplainQuery,
  type NewArticle,
  type RankQuery,
  type ReaderEvent,
  type RecommendQuery,
  type SimilarQuery,
} from './schemas';
export { TrainedModel, type LoadOptions } from './trained-model';
