import { explainFileError } from '@newsloom/core';
import { access, constants, mkdir, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';

/** Makes the folder for results before the work starts, so that a bad path costs no time. */
export async function prepareFolder(given: string | undefined): Promise<string> {
  const folder = given ?? 'results';
  try {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
    return (
      given ?? (await mkdtemp(join(folder, `${new Date().toISOString().slice(0, 19).replaceAll(':', '')}-`)))
    );
  } catch (error) {
    throw explainFileError(folder, error);
  }
}
