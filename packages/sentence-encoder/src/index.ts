export { InputError, rowOf, toArrays, type Progress, type Vectors } from '@newsloom/core';
export { enableFastMath } from '@newsloom/kernels';
export { SentenceEncoder, type EncodeOptions, type EncoderIdentity, type LoadOptions } from './encoder';
