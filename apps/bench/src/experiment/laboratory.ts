import { fingerprint, isInputError, type Controls, type Dataset } from '@newsloom/core';
import { splitDataset, type Split } from '@newsloom/datasets';
import { kernelIdentity } from '@newsloom/kernels';
import { CODE_ID } from '@newsloom/models';
import { version } from '../../package.json';
import type { Config } from '../config';
import { readData } from '../data';
import { progress } from '../progress';
import { loadTensorflow } from './backend';
import { dataChecksums, fileChecksums, moduleChecksum } from './checksums';
import { differenceOf, type Executor, type Job, type Result } from './job';
import { create, runVariant } from './run';
import type { Variant } from './variants';

function withPaths(
  settings: Job['settings'],
  replace: (path: string) => string | undefined,
): Job['settings'] {
  const revive = (key: string, value: unknown): unknown =>
    key === 'path' && typeof value === 'string' ? replace(value) : value;
  return settings && JSON.parse(JSON.stringify(settings), revive);
}

function hasOwnParts(variant: Variant): boolean {
  try {
    create({ ...variant, parts: [] }).dispose?.();
    return false;
  } catch {
    return true;
  }
}

export interface LaboratoryOptions {
  data?: string;
  cache: string | false;
}

/** The data and the code that this process has. It writes jobs, and runs them. */
export class Laboratory {
  readonly checksums: Record<string, string>;
  readonly setup: Pick<Job, 'data' | 'code' | 'kernels'>;

  private constructor(
    readonly dataset: Dataset,
    readonly split: Split,
    private readonly config: Config,
    private readonly own: { files: Map<string, string>; modules: string; cacheFolder?: string },
  ) {
    this.checksums = dataChecksums(split);
    this.setup = {
      data: fingerprint(this.checksums),
      code: `${version}+${CODE_ID}`,
      kernels: kernelIdentity(),
    };
  }

  static async open({ data, cache }: LaboratoryOptions, config: Config): Promise<Laboratory> {
    const dataset = await readData(data, { ...config.data, onProgress: progress.update });
    const split = splitDataset(dataset);
    return new Laboratory(dataset, split, config, {
      files: await fileChecksums(config.files),
      modules: await moduleChecksum(config.modules),
      cacheFolder: cache || undefined,
    });
  }

  jobFor(variant: Variant, run: Pick<Job, 'seed' | 'threads' | 'backend'>): Job {
    const { name, model, settings } = variant;
    return {
      name,
      model,
      settings: withPaths(settings, (path) => this.own.files.get(path) ?? 'unreadable'),
      ...run,
      ...this.setup,
      modules: hasOwnParts(variant) ? this.own.modules : undefined,
    };
  }

  /** Why a job would not give the same result here, if it would not. */
  objection(job: Job): string | undefined {
    const difference = differenceOf(job, { ...job, ...this.setup, modules: job.modules && this.own.modules });
    if (difference) return `it has ${difference}`;
    const lacksFile = JSON.stringify(this.settingsOf(job))?.includes('"path":""');
    return lacksFile
      ? 'its --config names no file with the same content as a path in the settings'
      : undefined;
  }

  async run(job: Job): Promise<Result> {
    const { name, model, seed, threads, backend } = job;
    const controls: Controls = { threads, onProgress: progress.update };
    progress.subject = `${name}, seed ${seed}:`;
    try {
      if (backend === 'tensorflow') loadTensorflow(threads);
      const variant = { name, model, settings: this.settingsOf(job), parts: this.config.parts };
      const options = { seed, backend, cacheFolder: this.own.cacheFolder };
      return { outcome: await runVariant(variant, this.split, options, controls) };
    } catch (error) {
      if (!isInputError(error)) progress.say(String((error as Error)?.stack ?? error));
      return {
        failure: { message: String((error as Error)?.message ?? error), isInputError: isInputError(error) },
      };
    }
  }

  readonly inProcess: Executor = async (jobs, onResult) => {
    for (const job of jobs) await onResult(job, await this.run(job));
  };

  private settingsOf({ settings }: Job): Job['settings'] {
    return withPaths(
      settings,
      (checksum) => [...this.own.files].find(([, own]) => own === checksum)?.[0] ?? '',
    );
  }
}
