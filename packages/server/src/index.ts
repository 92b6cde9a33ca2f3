export { applyErasures, snapshotOf } from './follower';
export { retrain, type Comparison, type RetrainOptions } from './retrain';
export { serve, type ServeOptions, type Server } from './serve';
