import { fingerprint, isInputError, type Controls, type Dataset, type Impressions } from '@newsloom/core';
import { splitDataset, type Split } from '@newsloom/datasets';
import { kernelIdentity } from '@newsloom/kernels';
import { CODE_ID, type Parts } from '@newsloom/models';
import { version } from '../package.json';
import { loadTensorflow } from './backend';
import { dataChecksums, fileChecksums } from './checksums';
import type { ExperimentControls } from './controls';
import { differenceOf, type Executor, type Job, type JobResult } from './job';
import { testVisits } from './replay';
import { hasOwnParts, runVariant } from './run';
import type { Variant } from './variants';

/** A job's `modules` when nothing identifies the user's code. Such a run is never stored or queued. */
export const UNVERSIONED = 'unversioned';

/** A copy of the settings in which each `path` is replaced. */
export function withPaths(settings: Job['settings'], replace: (path: string) => unknown): Job['settings'] {
  const revive = (key: string, value: unknown): unknown =>
    key === 'path' && typeof value === 'string' ? replace(value) : value;
  return settings && JSON.parse(JSON.stringify(settings), revive);
}

export interface ContextOptions extends ExperimentControls {
  parts: Parts[];
  /** Identifies the code of `parts`, such as by a checksum of its modules. */
  codeVersion?: string;
  /** Every file that the settings name. */
  files: string[];
  cacheFolder?: string;
  /** A run that throws becomes a failed result, instead of ending the call. */
  keepGoing: boolean;
}

/** The data, files and code of this process. It turns variants into jobs, and runs jobs. */
export class ExperimentContext {
  readonly checksums: Record<string, string>;
  /** What two processes must share to get the same results. */
  readonly identity: Pick<Job, 'data' | 'code' | 'kernels'>;

  private knownVisits?: Impressions;

  private constructor(
    readonly dataset: Dataset,
    readonly split: Split,
    private readonly checksumsByPath: Map<string, string>,
    private readonly options: ContextOptions,
  ) {
    this.checksums = dataChecksums(split);
    this.identity = {
      data: fingerprint(this.checksums),
      code: `${version}+${CODE_ID}`,
      kernels: kernelIdentity(),
    };
  }

  static async open(dataset: Dataset, options: ContextOptions): Promise<ExperimentContext> {
    // The experiment adds notes, which the caller's data set must not get.
    const copy = { ...dataset, notes: [...dataset.notes] };
    return new ExperimentContext(copy, splitDataset(dataset), await fileChecksums(options.files), options);
  }

  /** The moments at which the test part is replayed. */
  get visits(): Impressions {
    return (this.knownVisits ??= testVisits(this.split));
  }

  jobFor(variant: Variant, run: Pick<Job, 'seed' | 'threads' | 'backend' | 'replay'>): Job {
    const { name, model, settings } = variant;
    return {
      name,
      model,
      settings: withPaths(settings, (path) => this.checksumsByPath.get(path) ?? 'unreadable'),
      ...run,
      ...this.identity,
      modules: hasOwnParts(variant) ? (this.options.codeVersion ?? UNVERSIONED) : undefined,
    };
  }

  /** Why a job from another process would give a different result here. Undefined if it would not. */
  objection(job: Job): string | undefined {
    const modules = job.modules && this.options.codeVersion;
    const difference = differenceOf(job, { ...job, ...this.identity, modules });
    if (difference) return `it has ${difference}`;
    const lacksFile = JSON.stringify(this.settingsOf(job))?.includes('"path":""');
    return lacksFile
      ? 'its --config names no file with the same content as a path in the settings'
      : undefined;
  }

  async run(job: Job): Promise<JobResult> {
    const { name, model, seed, threads, backend } = job;
    const { parts, cacheFolder, keepGoing, signal, onProgress, onMessage } = this.options;
    const controls: Controls = {
      threads,
      signal,
      onProgress: (progress) => onProgress?.({ ...progress, model: name, seed }),
    };
    try {
      signal?.throwIfAborted();
      if (backend === 'tensorflow') loadTensorflow(threads);
      const variant = { name, model, settings: this.settingsOf(job), parts };
      return {
        outcome: await runVariant(
          variant,
          { ...this.split, readerIds: this.dataset.readerIds, visits: job.replay ? this.visits : undefined },
          { seed, backend, cacheFolder },
          controls,
        ),
      };
    } catch (error) {
      if (signal?.aborted || !keepGoing) throw error;
      if (!isInputError(error)) onMessage?.(String((error as Error)?.stack ?? error));
      return {
        failure: { message: String((error as Error)?.message ?? error), isInputError: isInputError(error) },
      };
    }
  }

  readonly inProcess: Executor = async (jobs, onResult) => {
    for (const job of jobs) await onResult(job, await this.run(job));
  };

  /** The job's settings, with each checksum replaced by the path of the file that has it. */
  private settingsOf({ settings }: Job): Job['settings'] {
    return withPaths(
      settings,
      (wanted) => [...this.checksumsByPath].find(([, checksum]) => checksum === wanted)?.[0] ?? '',
    );
  }
}
