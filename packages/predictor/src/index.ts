export { InputError } from '@newsloom/core';
export { useSimdBackend } from '@newsloom/layers';
export { cosineOptions, CosinePredictor } from './cosine';
export { dotOptions, DotPredictor } from './dot';
export type { Predictor } from './predictor';
