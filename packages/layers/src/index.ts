export { useSimdBackend } from '@newsloom/tfjs-backend';
export { Lstm } from './lstm';
export { parseOptions } from './options';
export { Part, seedOption, type AnyPart, type Trainable } from './part';
export { checkIndices, frozenRows, gatherRows, Padded, toTensor, weightedSum } from './tensors';
export { Adam } from './adam';
