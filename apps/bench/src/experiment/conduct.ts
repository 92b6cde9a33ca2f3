import { fingerprint } from '@newsloom/core';
import { threadCount } from '@newsloom/kernels';
import type { Config } from '../config';
import { progress } from '../progress';
import { loadTensorflow } from './backend';
import { ExperimentFolder } from './folder';
import type { Executor, Failure, Job } from './job';
import { Laboratory, type LaboratoryOptions } from './laboratory';
import { runnable, type Outcome, type Run } from './run';
import type { Values } from './search';
import { judgeSubmissions } from './submissions';
import type { Variant } from './variants';

export interface ExperimentOptions extends LaboratoryOptions {
  seeds?: number;
  out?: string;
  threads?: number;
  backend: string;
  queue?: string;
  config?: string;
  submission?: string[];
  json?: boolean;
}

/** A model with all its seeds. Ranks are large, so they stay in the folder until they are needed. */
export interface Row {
  name: string;
  runs: Run[];
  load(seed: number): Promise<Outcome>;
}

/** Its trials' test scores are not reported, so that nobody chooses by them. */
interface SearchResult {
  model: string;
  trials: { values: Values; validationAuc: number; chosen: boolean }[];
}

export interface Conducted {
  laboratory: Laboratory;
  folder: string;
  controls: Pick<Job, 'threads' | 'backend'> & { seeds: number };
  rows: Row[];
  searches: SearchResult[];
  failures: ({ model: string; seed: number } & Failure)[];
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

async function rowOf(variant: Variant, jobs: Job[], folder: ExperimentFolder): Promise<Row> {
  const name = variant.trial?.of ?? variant.name;
  const load = (seed: number): Promise<Outcome> => folder.load({ name: variant.name, seed });
  const runs: Run[] = [];
  for (const { seed } of jobs.filter((job) => job.name === variant.name))
    runs.push({ ...(await load(seed)).run, model: name, settings: variant.settings });
  return { name, runs, load };
}

/** Of a search's trials that finished with every seed, keeps the one with the best mean validation AUC. */
function select(variants: Variant[], rows: Row[], seeds: number): Pick<Conducted, 'rows' | 'searches'> {
  const selected: Pick<Conducted, 'rows' | 'searches'> = { rows: [], searches: [] };
  for (const model of new Set(rows.map(({ name }) => name))) {
    const trials = rows.flatMap((row, at) => {
      const { trial } = variants[at];
      if (row.name !== model || row.runs.length < (trial ? seeds : 1)) return [];
      return {
        row,
        values: trial?.values,
        validationAuc: mean(row.runs.map(({ validation }) => validation.auc)),
      };
    });
    const [best] = trials.toSorted((left, right) => right.validationAuc - left.validationAuc || 0);
    if (best) selected.rows.push(best.row);
    if (!best?.values) continue;
    selected.searches.push({
      model,
      trials: trials.map(({ row, values = {}, validationAuc }) => ({
        values,
        validationAuc,
        chosen: row === best.row,
      })),
    });
  }
  return selected;
}

function submittedRows(outcomes: Outcome[]): Row[] {
  return [...new Set(outcomes.map(({ run }) => run.model))].map((name) => {
    const own = outcomes.filter(({ run }) => run.model === name);
    return { name, runs: own.map(({ run }) => run), load: async (seed) => own[seed - 1] };
  });
}

/** Runs the jobs that the folder lacks, and gives those that failed. */
async function finish(
  jobs: Job[],
  folder: ExperimentFolder,
  execute: Executor,
  trials: Set<string>,
): Promise<Map<Job, Failure>> {
  const waiting: Job[] = [];
  for (const job of jobs) if (!(await folder.isFinished(job))) waiting.push(job);
  let done = jobs.length - waiting.length;
  if (done > 0) progress.say(`Resuming in ${folder.path}: ${done} of ${jobs.length} runs are finished.`);
  const failures = new Map<Job, Failure>();
  await execute(waiting, async (job, result) => {
    const subject = `[${++done}/${jobs.length}] ${job.name}, seed ${job.seed}:`;
    if ('failure' in result) {
      failures.set(job, result.failure);
      return progress.say(`${subject} failed. ${result.failure.message}`);
    }
    await folder.save(job, result.outcome);
    const part = trials.has(job.name) ? 'validation' : 'test';
    progress.say(`${subject} ${part} AUC ${result.outcome.run[part].auc.toFixed(4)}`);
  });
  return failures;
}

/** `plan` gives the variants, once the data is known. */
export async function conduct(
  command: string,
  options: ExperimentOptions & { seeds: number },
  config: Config,
  plan: (laboratory: Laboratory) => Variant[],
): Promise<Conducted> {
  const { seeds, backend } = options;
  const threads = threadCount(options.threads);
  if (backend === 'tensorflow' && !options.queue) loadTensorflow(threads);
  const onQueue = options.queue && (await (await import('./queue')).queueExecutor(options.queue));
  const laboratory = await Laboratory.open(options, config);
  const { dataset, split } = laboratory;
  const { kept: variants, notes } = await runnable(plan(laboratory), split);
  dataset.notes.push(...notes);
  const names = variants.map(({ name, trial }) => trial?.of ?? name);
  const submitted = await judgeSubmissions(options.submission ?? [], split.test, names);
  const jobs = Array.from({ length: seeds }, (_, index) => index + 1).flatMap((seed) =>
    variants.map((variant) => laboratory.jobFor(variant, { seed, threads, backend })),
  );
  const folder = await ExperimentFolder.open(options.out, dataset.name, {
    command,
    jobs,
    submissions: Object.fromEntries(
      submitted.map(({ run, ranks }) => [`${run.model}-${run.seed}`, fingerprint(ranks)]),
    ),
  });

  const trials = new Set(variants.filter(({ trial }) => trial).map(({ name }) => name));
  const failures = await finish(jobs, folder, onQueue || laboratory.inProcess, trials);
  await folder.close([...failures.keys()]);
  const finished = jobs.filter((job) => !failures.has(job));
  const tried: Row[] = [];
  for (const variant of variants) tried.push(await rowOf(variant, finished, folder));
  const { rows, searches } = select(variants, tried, seeds);
  return {
    laboratory,
    folder: folder.path,
    controls: { seeds, threads, backend },
    rows: [...rows, ...submittedRows(submitted)],
    searches,
    failures: jobs.flatMap((job) => {
      const failure = failures.get(job);
      return failure ? { model: job.name, seed: job.seed, ...failure } : [];
    }),
  };
}
