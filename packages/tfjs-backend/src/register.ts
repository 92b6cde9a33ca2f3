import { threadCount } from '@newsloom/kernels';
import * as tf from '@tensorflow/tfjs-core';
import { SimdBackend } from './backend';
import { registerGradients } from './gradients';
import { ELEMENTWISE_KERNELS } from './kernels/elementwise';
import type { Kernels } from './kernels/kernel';
import { MATMUL_KERNELS } from './kernels/matmul';
import { MOVEMENT_KERNELS } from './kernels/movement';
import { REDUCTION_KERNELS } from './kernels/reductions';

export const SIMD = 'simd';

const KERNELS: Kernels = {
  ...ELEMENTWISE_KERNELS,
  ...MATMUL_KERNELS,
  ...MOVEMENT_KERNELS,
  ...REDUCTION_KERNELS,
};
/** Stock kernels that only relabel their input. */
const FREE_KERNELS = new Set(['Reshape', 'Identity', 'ExpandDims']);

function register(): void {
  // The lowest priority, so that importing this never changes which backend a caller gets.
  tf.registerBackend(SIMD, () => new SimdBackend(), 0);
  for (const { kernelName, kernelFunc: stock } of tf.getKernelsForBackend('cpu')) {
    const fastKernel = KERNELS[kernelName];
    const kernelFunc: tf.KernelFunc = (call) => {
      const backend = call.backend as SimdBackend;
      const result = fastKernel?.(backend, call.inputs as never, call.attrs as never);
      if (!result && !FREE_KERNELS.has(kernelName))
        backend.onStockKernel?.(kernelName, Object.values(call.inputs ?? {}) as tf.TensorInfo[]);
      return result ?? backend.adopt(stock(call));
    };
    tf.registerKernel({ kernelName, backendName: SIMD, kernelFunc });
  }
}

// Two installed copies of this package share one engine.
if (!tf.findBackendFactory(SIMD)) register();
registerGradients();

/** Makes this the active backend. Results do not depend on the thread count, which defaults to every core. */
export async function useSimdBackend({ threads }: { threads?: number } = {}): Promise<SimdBackend> {
  const count = threadCount(threads);
  // Setting a backend walks through every kernel, which takes longer than a small request.
  if (tf.getBackend() !== SIMD) await tf.setBackend(SIMD);
  const backend = tf.backend() as SimdBackend;
  backend.workspace.threads = count;
  return backend;
}
