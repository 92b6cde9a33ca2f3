export { InputError } from '@newsloom/core';
export { auc, meanAuc, pooledAucByImpression } from './auc';
export {
  catalogueCoverage,
  categoryEntropy,
  gini,
  intraListDiversity,
  novelty,
  type Recommended,
} from './beyond-accuracy';
export {
  holm,
  ReaderBootstrap,
  type BootstrapOptions,
  type Difference,
  type Interval,
  type Values,
} from './bootstrap';
export { fitCalibration, toCalibration, type Calibration } from './calibration';
export type { Labels, Outcomes, OutcomesInput, Scores } from './outcomes';
export { balancedAccuracy, calibrationError, logLoss } from './probability';
export { meanAveragePrecision, mrr, ndcg, rankingMetrics, topKMetrics, type RankMetrics } from './ranking';
export { rankCandidates } from './ranks';
export { clickRate, clickRateDifference, type ReaderCounts } from './rates';
export { slicesByClick, slicesByHistory, withinSlice, type Slice } from './slices';
