export { InputError, listAt, type Dataset, type Requests, type TrainingData } from '@newsloom/core';
export { datasetFrom, generateNewsroom, readDataset, type DatasetArrays } from '@newsloom/datasets';
export { enableFastMath } from '@newsloom/kernels';
export { compareModels, type CompareResults, type LeaderboardRow } from './compare';
export type { ExperimentControls, RunProgress } from './controls';
export type { CompareOptions, CustomEntry, CustomModel, PresetEntry } from './options';

// The steps of compareModels, which the newsloom command calls one by one.
export { analyse, meanOver, type Analysis, type Example, type Standing } from './analysis/analysis';
export { LIST_METRICS, type ListMetrics } from './analysis/lists';
export { SIGNIFICANCE, Statistics, type Comparison, type SliceResult } from './analysis/statistics';
export { loadTensorflow } from './backend';
export { moduleChecksum } from './checksums';
export { ExperimentContext, type ContextOptions } from './context';
export { prefixErrors } from './errors';
export { runExperiment, type Experiment } from './experiment';
export type { Manifest } from './folder';
export type { Job, JobResult } from './job';
export { splitIfPossible, withLinkedEntities } from './linking';
export { LIST_LENGTH, measureRanks, RANK_METRICS, type RankMetric } from './measure';
export { settingsSchema } from './options';
export { runWorker, type JobRunner } from './queue/worker';
export { REPLAY_BASELINE, REPLAY_METRICS } from './replay';
export { mean, type Row } from './rows';
export { SCORE_METRICS, type Metric, type Run } from './run';
export { searchSchema } from './search';
export { checkRowName, variantsOf, type ModelDefinition, type Variant } from './variants';
