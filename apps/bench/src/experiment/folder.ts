import {
  explainFileError,
  fingerprint,
  InputError,
  loadArtifact,
  saveArtifact,
  writeAtomically,
} from '@newsloom/core';
import { existsSync, readFileSync } from 'node:fs';
import { link, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { within } from '../config';
import { prepareFolder } from '../output';
import { differenceOf, type Job } from './job';
import type { Outcome } from './run';

const STORED = { kind: 'finished run', version: 1 };
const MANIFEST = 'experiment.json';
const OUTPUTS = /^(results\.json|report\.html|truth\.txt|predictions|tables|runs)$/i;

export interface Experiment {
  command: string;
  jobs: Job[];
  /** A checksum of each submission's ranks, by its row's name and seed. */
  submissions: Record<string, string>;
}

const nameOf = ({ name, seed }: Pick<Job, 'name' | 'seed'>): string => `${name}-${seed}`;

/** What the folder holds that the new experiment does not. More seeds or more models are no conflict. */
function conflictOf(held: Experiment, wanted: Experiment): string | undefined {
  if (held.command !== wanted.command) return `it was made by newsloom ${held.command}`;
  const jobs = new Map(wanted.jobs.map((job) => [nameOf(job), job]));
  for (const old of held.jobs) {
    const job = jobs.get(nameOf(old));
    const difference = job ? differenceOf(job, old) : 'no place in this call';
    if (difference) return `its run of ${old.name} with seed ${old.seed} has ${difference}`;
  }
  const other = Object.keys(held.submissions).find(
    (row) => held.submissions[row] !== wanted.submissions[row],
  );
  return other && `its submission ${other} is not in this call`;
}

function hasSucceeded(folder: string): boolean {
  const results = join(folder, 'results.json');
  return existsSync(results) && readFileSync(results, 'utf8').includes('"failures": []');
}

/** An unfinished folder of the same experiment, or else a new one. */
function usualPath(dataName: string, experiment: Experiment): string {
  const stem = join(
    'results',
    `${dataName.replace(/[^\w.-]+/g, '-').slice(0, 40)}-${fingerprint(experiment).slice(0, 8)}`,
  );
  let path = stem;
  for (let copy = 2; hasSucceeded(path); copy++) path = `${stem}-${copy}`;
  return path;
}

/** The folder of one experiment, with each run that has finished. */
export class ExperimentFolder {
  private constructor(
    readonly path: string,
    private readonly experiment: Experiment,
  ) {}

  static async open(
    given: string | undefined,
    dataName: string,
    experiment: Experiment,
  ): Promise<ExperimentFolder> {
    const path = await prepareFolder(given ?? usualPath(dataName, experiment));
    const manifest = join(path, MANIFEST);
    const refuse = (reason: string): InputError =>
      new InputError(
        `${path} holds a different experiment: ${reason}. Name another --out, or delete that folder.`,
      );
    const folder = new ExperimentFolder(path, experiment);
    if (!existsSync(manifest)) {
      const stray = (await readdir(path)).find((name) => OUTPUTS.test(name));
      if (stray) throw refuse(`it has ${stray}, and no ${MANIFEST} that says what made it`);
      if (await folder.claim()) return folder;
    }
    const text = await readFile(manifest, 'utf8').catch((error) =>
      Promise.reject(explainFileError(manifest, error)),
    );
    const held: Experiment & { formatVersion: number } = within(manifest, () => JSON.parse(text));
    const conflict =
      held?.formatVersion === 1 ? conflictOf(held, experiment) : `${MANIFEST} is not of format 1`;
    if (conflict) throw refuse(conflict);
    // A run that the manifest does not list may be anyone's.
    const listed = new Set(held.jobs.map(nameOf));
    for (const job of experiment.jobs)
      if (!listed.has(nameOf(job))) await rm(folder.fileOf(job), { force: true });
    await folder.record(manifest, experiment.jobs);
    return folder;
  }

  /** A damaged run counts as unfinished. */
  isFinished(job: Job): Promise<boolean> {
    return this.load(job).then(
      () => true,
      () => false,
    );
  }

  save(job: Job, outcome: Outcome): Promise<void> {
    return saveArtifact(this.fileOf(job), STORED, outcome);
  }

  async load(job: Pick<Job, 'name' | 'seed'>): Promise<Outcome> {
    const outcome = await loadArtifact<Outcome>(this.fileOf(job), STORED);
    // JSON turns NaN into null.
    for (const figures of [outcome.run.test, outcome.run.validation] as Record<string, unknown>[])
      for (const key of Object.keys(figures)) figures[key] ??= NaN;
    return outcome;
  }

  /** Forgets the jobs that failed, so that their settings may change, and clears what an interruption left. */
  async close(failed: Job[]): Promise<void> {
    await this.record(
      join(this.path, MANIFEST),
      this.experiment.jobs.filter((job) => !failed.includes(job)),
    );
    for (const folder of ['.', 'runs', 'predictions', 'tables'].map((name) => join(this.path, name)))
      for (const name of await readdir(folder).catch(() => []))
        if (/\.[0-9a-f-]{36}\.tmp$/.test(name)) await rm(join(folder, name), { force: true });
  }

  /** False if another process was first: unlike a rename, a link never replaces a file. */
  private async claim(): Promise<boolean> {
    const [draft, manifest] = [`${MANIFEST}.${crypto.randomUUID()}.tmp`, MANIFEST].map((name) =>
      join(this.path, name),
    );
    await this.record(draft, this.experiment.jobs);
    try {
      await link(draft, manifest);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
      // Some file systems have no links.
      await this.record(manifest, this.experiment.jobs);
    } finally {
      await rm(draft, { force: true });
    }
    return true;
  }

  private record(path: string, jobs: Job[]): Promise<void> {
    return writeAtomically(path, `${JSON.stringify({ formatVersion: 1, ...this.experiment, jobs })}\n`);
  }

  private fileOf(job: Pick<Job, 'name' | 'seed'>): string {
    return join(this.path, 'runs', `${nameOf(job)}.run`);
  }
}
