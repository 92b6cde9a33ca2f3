export { InputError } from '@newsloom/core';
export { enableFastMath } from '@newsloom/kernels';
export { BoostedTrees, type BoostedTreesSnapshot } from './boosted-trees';
export type { BoostingOptions, LabelledRows } from './inputs';
