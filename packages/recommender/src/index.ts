export {
  InputError,
  type FitReport,
  type Recommender,
  type Requests,
  type TrainingData,
} from '@newsloom/core';
export { enableFastMath } from '@newsloom/kernels';
export { parseOptions } from '@newsloom/layers';
export {
  createRecommender,
  isPreset,
  MODEL_NAMES,
  settingsOf,
  type ModelName,
  type PresetName,
} from './create';
export type { ModelOptions } from './model';
export type { NeuralOverrides, NeuralSettings } from './neural/settings';
export { SLOTS } from './neural/slots';
