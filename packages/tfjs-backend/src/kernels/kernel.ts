import type { TensorInfo } from '@tensorflow/tfjs-core';
import type { SimdBackend } from '../backend';

/** A kernel gives undefined for a case that it leaves to the stock one. */
export type Kernel<Attributes = never, Inputs = Record<string, TensorInfo>> = (
  backend: SimdBackend,
  inputs: Inputs,
  attributes: Attributes,
) => TensorInfo | TensorInfo[] | undefined;

export type Kernels = Record<string, Kernel<never, never>>;
