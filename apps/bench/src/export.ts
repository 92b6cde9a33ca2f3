import { explainFileError, InputError } from '@newsloom/core';
import { splitDataset, writeMind, writeTruth } from '@newsloom/datasets';
import { mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { readConfig } from './config';
import { readData } from './data';
import { prepareFolder } from './output';
import { progress } from './progress';

export interface ExportOptions {
  data?: string;
  out?: string;
  config?: string;
}

/** Writes the bench's split as three parts in MIND's format. */
export async function exportSplit(options: ExportOptions): Promise<void> {
  const dataset = await readData(options.data, (await readConfig(options.config)).data);
  const { train, validation, test } = splitDataset(dataset);
  const folder = await prepareFolder(options.out);
  // These files have the names of a data set's own.
  if ((await readdir(folder)).length > 0)
    throw new InputError(`${folder}: the folder is not empty. Name a new one.`);
  const staging = await mkdtemp(join(folder, '.export-'));
  try {
    await writeMind(staging, { ...dataset, parts: [train, validation, test] });
    await writeTruth(join(staging, 'truth.txt'), test);
    for (const name of await readdir(staging)) await rename(join(staging, name), join(folder, name));
  } catch (error) {
    throw explainFileError(folder, error);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
  for (const note of dataset.notes) progress.say(note);
  progress.say(`Wrote train/, dev/, test/ and truth.txt to ${folder}`);
}
