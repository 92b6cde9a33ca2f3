import type { Controls } from '@newsloom/core';
import { SIMD, useSimdBackend } from '@newsloom/tfjs-backend';
import * as tf from '@tensorflow/tfjs-core';

/** Leaves the caller's backend as it was. */
export async function onBackend<Result>(
  backend: string = SIMD,
  controls: Controls,
  work: () => Promise<Result> | Result,
): Promise<Result> {
  const previous = tf.getBackend();
  if (backend === SIMD) await useSimdBackend(controls);
  else if (backend !== previous) await tf.setBackend(backend);
  try {
    return await work();
  } finally {
    if (previous && previous !== backend) await tf.setBackend(previous);
  }
}
