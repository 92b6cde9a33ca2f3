import { InputError } from '@newsloom/core';

export interface ModelOptions {
  seed: number;
  /** Where features are kept between runs. Default: nowhere. */
  cacheFolder?: string;
  /** A registered TensorFlow.js backend. Default `simd`. */
  backend?: string;
}

export function fitted<State>(state: State | undefined): State {
  if (state === undefined) throw new InputError('The model is not fitted. Call fit before score.');
  return state;
}
