import type { Outcome } from './run';
import type { Variant } from './variants';

/** All that decides one run's result. Files and modules are named by checksum, so a job never says what to open. */
export interface Job {
  name: string;
  model: string;
  settings?: Variant['settings'];
  seed: number;
  threads: number;
  backend: string;
  data: string;
  code: string;
  kernels: string;
  /** Only for a model with parts of the user's own. */
  modules?: string;
}

export interface Failure {
  message: string;
  isInputError: boolean;
}

export type Result = { outcome: Outcome } | { failure: Failure };

/** Runs the jobs, in any order, and hands over each result once. */
export type Executor = (jobs: Job[], onResult: (job: Job, result: Result) => Promise<void>) => Promise<void>;

const DIFFERENCES = {
  data: 'other data',
  code: 'another version of newsloom',
  kernels: 'other kernels, as another version of Node has',
  modules: 'other modules',
  threads: 'another thread count',
  backend: 'another backend',
  model: 'other settings',
  settings: 'other settings',
};

/** What sets `other` apart from `job`, if anything does. */
export function differenceOf(job: Job, other: Job): string | undefined {
  const keys = Object.keys(DIFFERENCES) as (keyof typeof DIFFERENCES)[];
  const key = keys.find((key) => JSON.stringify(job[key]) !== JSON.stringify(other[key]));
  return key && DIFFERENCES[key];
}
