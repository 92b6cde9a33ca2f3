import { explainFileError, InputError, loadArtifact, saveArtifact, writeAtomically } from '@newsloom/core';
import { existsSync } from 'node:fs';
import { access, constants, link, mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { prefixErrors } from './errors';
import { differenceOf, type Job } from './job';
import type { Outcome } from './run';

const RUN_FORMAT = { kind: 'finished run', version: 1 };
const MANIFEST = 'experiment.json';
const OUTPUTS = /^(results\.json|report\.html|truth\.txt|predictions|served|tables|runs)$/i;

/** The content of experiment.json. */
export interface Manifest {
  command: string;
  jobs: Job[];
  /** A checksum of each submission's ranks, by its row's name and seed. */
  submissions: Record<string, string>;
}

const nameOf = ({ name, seed }: Job): string => `${name}-${seed}`;

/** Why the stored experiment cannot be resumed as the wanted one. Adding seeds or models is allowed. */
function conflictOf(stored: Manifest, wanted: Manifest): string | undefined {
  if (stored.command !== wanted.command) return `it was made by newsloom ${stored.command}`;
  const jobs = new Map(wanted.jobs.map((job) => [nameOf(job), job]));
  for (const old of stored.jobs) {
    const job = jobs.get(nameOf(old));
    const difference = job ? differenceOf(job, old) : 'no place in this call';
    if (difference) return `its run of ${old.name} with seed ${old.seed} has ${difference}`;
  }
  const other = Object.keys(stored.submissions).find(
    (row) => stored.submissions[row] !== wanted.submissions[row],
  );
  return other && `its submission ${other} is not in this call`;
}

/** The folder of one experiment, with each run that has finished. */
export class ExperimentFolder {
  private constructor(
    readonly path: string,
    private readonly experiment: Manifest,
  ) {}

  /** Creates the folder, or checks that what it holds belongs to this experiment. */
  static async open(path: string, experiment: Manifest): Promise<ExperimentFolder> {
    await mkdir(path, { recursive: true })
      .then(() => access(path, constants.W_OK))
      .catch((error) => Promise.reject(explainFileError(path, error)));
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
    const stored: Manifest & { formatVersion: number } = prefixErrors(manifest, () => JSON.parse(text));
    const conflict =
      stored?.formatVersion === 1 ? conflictOf(stored, experiment) : `${MANIFEST} is not of format 1`;
    if (conflict) throw refuse(conflict);
    // A run file that the manifest does not list may come from other settings.
    const listed = new Set(stored.jobs.map(nameOf));
    for (const job of experiment.jobs)
      if (!listed.has(nameOf(job))) await rm(folder.fileOf(job), { force: true });
    await folder.writeManifest(manifest, experiment.jobs);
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
    return saveArtifact(this.fileOf(job), RUN_FORMAT, outcome);
  }

  async load(job: Job): Promise<Outcome> {
    const outcome = await loadArtifact<Outcome>(this.fileOf(job), RUN_FORMAT);
    // JSON turns NaN into null.
    for (const figures of [outcome.run.test, outcome.run.validation] as Record<string, unknown>[])
      for (const key of Object.keys(figures)) figures[key] ??= NaN;
    return outcome;
  }

  /** Drops failed jobs from the manifest, so that their settings may change, and deletes leftover temporary files. */
  async close(failed: Job[]): Promise<void> {
    await this.writeManifest(
      join(this.path, MANIFEST),
      this.experiment.jobs.filter((job) => !failed.includes(job)),
    );
    for (const folder of ['.', 'runs', 'predictions', 'served', 'tables'].map((name) =>
      join(this.path, name),
    ))
      for (const name of await readdir(folder).catch(() => []))
        if (/\.[0-9a-f-]{36}\.tmp$/.test(name)) await rm(join(folder, name), { force: true });
  }

  /** Writes the first manifest, or gives false if another process did. Unlike a rename, a link never replaces a file. */
  private async claim(): Promise<boolean> {
    const [draft, manifest] = [`${MANIFEST}.${crypto.randomUUID()}.tmp`, MANIFEST].map((name) =>
      join(this.path, name),
    );
    await this.writeManifest(draft, this.experiment.jobs);
    try {
      await link(draft, manifest);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
      // Some file systems have no links.
      await this.writeManifest(manifest, this.experiment.jobs);
    } finally {
      await rm(draft, { force: true });
    }
    return true;
  }

  private writeManifest(path: string, jobs: Job[]): Promise<void> {
    return writeAtomically(path, `${JSON.stringify({ formatVersion: 1, ...this.experiment, jobs })}\n`);
  }

  private fileOf(job: Job): string {
    return join(this.path, 'runs', `${nameOf(job)}.run`);
  }
}
