import { fingerprint, InputError, type Dataset } from '@newsloom/core';
import { threadCount } from '@newsloom/kernels';
import { loadTensorflow } from './backend';
import { ExperimentContext, UNVERSIONED, type ContextOptions } from './context';
import { ExperimentFolder, type Manifest } from './folder';
import type { Executor, Failure, Job } from './job';
import { queueExecutor } from './queue/executor';
import { canReplay, REPLAY_BASELINE } from './replay';
import { mean, selectBestTrials, type Row, type SearchResult } from './rows';
import { runnable, type Outcome, type Run } from './run';
import { evaluateSubmissions } from './submissions';
import type { Variant } from './variants';

export interface ExperimentOptions extends ContextOptions {
  /** The command that may resume the folder. */
  command: string;
  seeds: number;
  backend: string;
  /** Replays the test part, where the log has times. */
  replay: boolean;
  /** The folder that keeps finished runs, or a function that names it. Without one, they stay in memory. */
  out?: string | ((dataset: Dataset, manifest: Manifest) => string);
  queue?: string;
  submissions?: string[];
}

export interface Experiment {
  context: ExperimentContext;
  folder?: string;
  controls: Pick<Job, 'threads' | 'backend'> & { seeds: number };
  isReplayed: boolean;
  rows: Row[];
  searches: SearchResult[];
  failures: ({ model: string; seed: number } & Failure)[];
}

const isStorable = ({ modules }: Job): boolean => modules !== UNVERSIONED;

/** Runs the jobs that the folder lacks. Gives the failures, and a way to load the other jobs' outcomes. */
async function runJobs(
  jobs: Job[],
  trialNames: Set<string>,
  execute: Executor,
  folder: ExperimentFolder | undefined,
  { onMessage }: ExperimentOptions,
): Promise<{ failures: Map<Job, Failure>; load(job: Job): Promise<Outcome> }> {
  const waiting: Job[] = [];
  for (const job of jobs) if (!isStorable(job) || !(await folder?.isFinished(job))) waiting.push(job);
  let done = jobs.length - waiting.length;
  if (done > 0) onMessage?.(`Resuming in ${folder?.path}: ${done} of ${jobs.length} runs are finished.`);
  const failures = new Map<Job, Failure>();
  const inMemory = new Map<Job, Outcome>();
  await execute(waiting, async (job, result) => {
    const subject = `[${++done}/${jobs.length}] ${job.name}, seed ${job.seed}:`;
    if ('failure' in result) {
      failures.set(job, result.failure);
      return onMessage?.(`${subject} failed. ${result.failure.message}`);
    }
    if (folder && isStorable(job)) await folder.save(job, result.outcome);
    else inMemory.set(job, result.outcome);
    const part = trialNames.has(job.name) ? 'validation' : 'test';
    const hits = part === 'test' && result.outcome.byImpression.hitRate10;
    const hitRate = hits ? `, hit rate ${mean([...hits]).toFixed(4)}` : '';
    onMessage?.(`${subject} ${part} AUC ${result.outcome.run[part].auc.toFixed(4)}${hitRate}`);
  });
  await folder?.close([...failures.keys()]);
  return { failures, load: async (job) => inMemory.get(job) ?? (folder as ExperimentFolder).load(job) };
}

async function rowOf(variant: Variant, jobs: Job[], load: (job: Job) => Promise<Outcome>): Promise<Row> {
  const name = variant.trial?.of ?? variant.name;
  const bySeed = new Map(jobs.filter((job) => job.name === variant.name).map((job) => [job.seed, job]));
  const runs: Run[] = [];
  for (const job of bySeed.values())
    runs.push({ ...(await load(job)).run, model: name, settings: variant.settings });
  return { name, runs, load: (seed) => load(bySeed.get(seed) as Job) };
}

function submittedRows(outcomes: Outcome[]): Row[] {
  return Array.from(
    Map.groupBy(outcomes, ({ run }) => run.model),
    ([name, seeds]) => ({ name, runs: seeds.map(({ run }) => run), load: async (seed) => seeds[seed - 1] }),
  );
}

/**
 * Runs each variant with each seed. The backend and the queue are checked before `loadDataset` is called, since
 * reading may be slow. `plan` gives the variants once the data is known.
 */
export async function runExperiment(
  loadDataset: () => Promise<Dataset>,
  plan: (context: ExperimentContext) => Variant[],
  options: ExperimentOptions,
): Promise<Experiment> {
  const { command, seeds, backend, out, queue } = options;
  const threads = threadCount(options.threads);
  if (backend === 'tensorflow' && !queue) loadTensorflow(threads);
  const onQueue = queue && (await queueExecutor(queue, options));
  const context = await ExperimentContext.open(await loadDataset(), options);
  const { dataset, split } = context;
  const isReplayed = options.replay && canReplay(split) && context.visits.ids.length > 0;
  if (options.replay && !isReplayed)
    dataset.notes.push('The test part has no clicks with times, so no served list is replayed.');
  const planned = plan(context);
  const addsBaseline = isReplayed && !planned.some(({ name }) => name === REPLAY_BASELINE);
  const baseline = addsBaseline
    ? [{ name: REPLAY_BASELINE, model: REPLAY_BASELINE, parts: options.parts }]
    : [];
  const { kept: variants, notes } = await runnable([...planned, ...baseline], split);
  dataset.notes.push(...notes);
  const names = variants.map(({ name, trial }) => trial?.of ?? name);
  const submitted = await evaluateSubmissions(options.submissions ?? [], split.test, names);
  const jobs = Array.from({ length: seeds }, (_, index) => index + 1).flatMap((seed) =>
    variants.map((variant) =>
      context.jobFor(variant, { seed, threads, backend, ...(isReplayed && { replay: true }) }),
    ),
  );
  const unversioned = jobs.find((job) => !isStorable(job));
  if (queue && unversioned)
    throw new InputError(`${unversioned.name} uses this program's code, which workers cannot load.`);
  const manifest = {
    command,
    jobs: jobs.filter(isStorable),
    submissions: Object.fromEntries(
      submitted.map(({ run, ranks }) => [`${run.model}-${run.seed}`, fingerprint(ranks)]),
    ),
  };
  const path = typeof out === 'function' ? out(dataset, manifest) : out;
  const folder = path === undefined ? undefined : await ExperimentFolder.open(path, manifest);

  const trialNames = new Set(variants.filter(({ trial }) => trial).map(({ name }) => name));
  const { failures, load } = await runJobs(jobs, trialNames, onQueue || context.inProcess, folder, options);
  const finished = jobs.filter((job) => !failures.has(job));
  const tried: Row[] = [];
  for (const variant of variants) tried.push(await rowOf(variant, finished, load));
  const { rows, searches } = selectBestTrials(variants, tried, seeds);
  return {
    context,
    folder: path,
    controls: { seeds, threads, backend },
    isReplayed,
    rows: [...rows, ...submittedRows(submitted)],
    searches,
    failures: jobs.flatMap((job) => {
      const failure = failures.get(job);
      return failure ? { model: job.name, seed: job.seed, ...failure } : [];
    }),
  };
}
