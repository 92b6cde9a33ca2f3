import type { Controls } from '@newsloom/core';
import { SIMD, useSimdBackend } from '@newsloom/tfjs-backend';
import * as tf from '@tensorflow/tfjs-core';

/** TensorFlow.js has one active backend for the whole process. Calls that want the same one share it, and others wait. */
interface Lease {
  backend: string;
  /** The caller's own, which is put back when the last holder ends. */
  previous: string | undefined;
  holders: number;
  ended: PromiseWithResolvers<void>;
}

let lease: Lease | undefined;

/** Keeps `backend` active during `work`, and leaves the caller's as it was. */
export async function onBackend<Result>(
  backend: string = SIMD,
  controls: Controls,
  work: () => Promise<Result> | Result,
): Promise<Result> {
  while (lease && (lease.backend !== backend || lease.holders === 0)) await lease.ended.promise;
  const held = (lease ??= { backend, previous: tf.getBackend(), holders: 0, ended: Promise.withResolvers() });
  held.holders++;
  try {
    if (backend === SIMD) await useSimdBackend(controls);
    else if (backend !== tf.getBackend()) await tf.setBackend(backend);
    return await work();
  } finally {
    if (--held.holders === 0) {
      if (held.previous && held.previous !== backend) await tf.setBackend(held.previous);
      lease = undefined;
      held.ended.resolve();
    }
  }
}
