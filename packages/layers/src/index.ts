export { parseOptions } from '@newsloom/core';
export {
  dotRows,
  maxWithin,
  Padded,
  softmaxWithin,
  sumRows,
  transformRows,
  useSimdBackend,
} from '@newsloom/tfjs-backend';
export { Adam } from './adam';
export { AdditiveAttention, additiveAttentionShape, SelfAttention, selfAttentionShape } from './attention';
export { Bridge } from './bridge';
export { Convolution } from './convolution';
export { Dense, Mlp } from './dense';
export { Gru } from './gru';
export { beside, identity, randomVectors } from './initial';
export { Lstm } from './lstm';
export { layersOption, rateOption, seedOption, sizeOption } from './options';
export { disposePart, Part, type AnyPart, type Mode, type Trainable } from './part';
export { Scale } from './scale';
export { Table } from './table';
export {
  averageRows,
  checkIndices,
  checkLists,
  gatherRows,
  sharesOf,
  toTensor,
  type ListsInput,
} from './tensors';
export { loadWeights, weightsOf, type Weights } from './weights';
