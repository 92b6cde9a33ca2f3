// Every kernel takes the range of work items [from, to) first. See the README for the conventions.

export { useScratch } from './base/memory';
export { normaliseRows } from './base/vector';
export { findEdges, labelKdNodes, reuseEdges } from './clustering/boruvka';
export { buildKdNodes, searchKdTree } from './clustering/kd-tree';
export { drawRepellers, movePoints, smoothPositions, weighNeighbours } from './clustering/umap';
export { mergeLanes } from './embedding/lanes';
export { scoreEntities } from './embedding/translation';
export { trainTranslations } from './embedding/translation-training';
export { inferDocuments, trainWordVectors } from './embedding/word-vectors';
export { boundProducts } from './neighbours/byte-scan';
export { ageNeighbours, joinCandidates, sampleCandidates } from './neighbours/descent';
export { joinAll, startNeighbourLists } from './neighbours/join';
export { joinSubtrees, splitProjectionNodes } from './neighbours/projection-tree';
export { searchNeighbours } from './neighbours/search';
export { encodeTexts, packDense } from './tensor/bert';
export { copyStrided, gatherRows } from './tensor/copy';
export { dropElements } from './tensor/dropout';
export { binary, unary } from './tensor/elementwise';
export { gruCell, gruCellGradient } from './tensor/gru';
export {
  dotListedRows,
  maxInLists,
  maxInListsGradient,
  softmaxInLists,
  softmaxInListsGradient,
  sumListedRows,
} from './tensor/lists';
export { multiplyMatrices } from './tensor/matmul';
export { reduce, softmax, sumSegments } from './tensor/reduce';
export { transformGroups } from './tensor/transform';
export { stepAdam } from './tensor/adam';
export { binRows } from './trees/bins';
export { addTrees } from './trees/forest';
export { findSplits, partitionRows, startTree, sumGradients } from './trees/growth';
export { lambdaGradients, logisticGradients, measureLists } from './trees/objectives';
