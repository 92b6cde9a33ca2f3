export { InputError } from '@newsloom/core';
export { auc, meanAuc } from './auc';
export { fitCalibration, type Calibration } from './calibration';
export type { Labels, Outcomes, OutcomesInput, Scores } from './outcomes';
export { balancedAccuracy, logLoss } from './probability';
export { mrr, ndcg, rankingMetrics, type RankingMetrics } from './ranking';
