// Turns the command's arguments and config file into a call of @newsloom/evaluation.
import { fingerprint, type Dataset } from '@newsloom/core';
import {
  moduleChecksum,
  runExperiment,
  type ContextOptions,
  type Experiment,
  type ExperimentContext,
  type Manifest,
  type Variant,
} from '@newsloom/evaluation';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from './config';
import { readData } from './data';
import type { ExperimentOptions, InputOptions } from './options';
import { progress } from './progress';

function hasSucceeded(folder: string): boolean {
  const results = join(folder, 'results.json');
  return existsSync(results) && readFileSync(results, 'utf8').includes('"failures": []');
}

/** Under results/: an unfinished folder of the same experiment, or else a new one. */
function defaultFolder({ name }: Dataset, manifest: Manifest): string {
  const stem = join(
    'results',
    `${name.replace(/[^\w.-]+/g, '-').slice(0, 40)}-${fingerprint(manifest).slice(0, 8)}`,
  );
  let path = stem;
  for (let copy = 2; hasSucceeded(path); copy++) path = `${stem}-${copy}`;
  return path;
}

export async function contextOptions({ cache }: InputOptions, config: Config): Promise<ContextOptions> {
  return {
    parts: config.parts,
    files: config.files,
    codeVersion: await moduleChecksum(config.modules),
    cacheFolder: cache || undefined,
    keepGoing: true,
    onMessage: progress.say,
    onProgress(stage) {
      progress.subject = `${stage.model}, seed ${stage.seed}:`;
      progress.update(stage);
    },
  };
}

export async function runFromArguments(
  command: string,
  options: ExperimentOptions & { seeds: number },
  config: Config,
  plan: (context: ExperimentContext) => Variant[],
): Promise<Experiment> {
  const { data, seeds, threads, backend, queue, out = defaultFolder, submission: submissions } = options;
  return runExperiment(() => readData(data, config.data), plan, {
    ...(await contextOptions(options, config)),
    replay: options.replay ?? false,
    ...{ command, seeds, threads, backend, queue, out, submissions },
  });
}
