import { InputError } from '@newsloom/core';
import { registerGradients } from '@newsloom/tfjs-backend';
import { createRequire } from 'node:module';
import util from 'node:util';

/** Registers the `tensorflow` backend from the user's own copy of tfjs-node. */
export function loadTensorflow(threads: number): void {
  process.env.TF_NUM_INTRAOP_THREADS = String(threads);
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
  // tfjs-node 4.22 calls two functions that Node no longer has.
  Object.assign(util, {
    isNullOrUndefined: (value: unknown) => value === null || value === undefined,
    isArray: Array.isArray,
  });
  try {
    createRequire(import.meta.url)('@tensorflow/tfjs-node');
  } catch (error) {
    const [reason] = (error as Error).message.split('\n');
    throw new InputError(
      `--backend tensorflow needs @tensorflow/tfjs-node. Run "npm install @tensorflow/tfjs-node" where newsloom is installed. (${reason})`,
    );
  }
  registerGradients();
}
