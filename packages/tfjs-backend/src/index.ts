export { enableFastMath } from '@newsloom/kernels';
export type { SimdBackend } from './backend';
export { registerGradients } from './gradients';
export { SIMD, useSimdBackend } from './register';
export { adamStep, type AdamState } from './adam-step';
