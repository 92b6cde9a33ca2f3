import type { Outcome } from './run';
import type { Variant } from './variants';

/** Everything that decides one run's result. Files and modules appear as checksums, so a job cannot make a worker open one. */
export interface Job {
  name: string;
  model: string;
  settings?: Variant['settings'];
  seed: number;
  threads: number;
  backend: string;
  /** The test part is replayed too. */
  replay?: true;
  data: string;
  code: string;
  kernels: string;
  /** Identifies the user's code. Absent if the model uses none. */
  modules?: string;
}

export interface Failure {
  message: string;
  isInputError: boolean;
}

export type JobResult = { outcome: Outcome } | { failure: Failure };

/** Runs the jobs, in any order, and hands over each result once. */
export type Executor = (
  jobs: Job[],
  onResult: (job: Job, result: JobResult) => Promise<void>,
) => Promise<void>;

const DIFFERENCES = {
  data: 'other data',
  code: 'another version of newsloom',
  kernels: 'other kernels, as another version of Node has',
  modules: 'other modules',
  threads: 'another thread count',
  backend: 'another backend',
  replay: 'another choice of replay',
  model: 'other settings',
  settings: 'other settings',
};

/** The first way in which two jobs differ, in words. Undefined if they give the same result. */
export function differenceOf(job: Job, other: Job): string | undefined {
  const keys = Object.keys(DIFFERENCES) as (keyof typeof DIFFERENCES)[];
  const key = keys.find((key) => JSON.stringify(job[key]) !== JSON.stringify(other[key]));
  return key && DIFFERENCES[key];
}
