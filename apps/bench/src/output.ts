import { explainFileError, InputError } from '@newsloom/core';
import { existsSync } from 'node:fs';
import { access, constants, mkdir, mkdtemp, open } from 'node:fs/promises';
import { dirname, join } from 'node:path';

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

/** The same for one file. One that is there is replaced only if it is empty or begins like `what`, so a slip loses no data. */
export async function prepareFile(path: string, beginning: RegExp, what: string): Promise<void> {
  await prepareFolder(dirname(path));
  if (!existsSync(path)) return;
  const explain = (error: unknown): never => {
    throw explainFileError(path, error);
  };
  const file = await open(path).catch(explain);
  const { buffer, bytesRead } = await file
    .read()
    .catch(explain)
    .finally(() => file.close());
  if (bytesRead > 0 && !beginning.test(buffer.toString('utf8', 0, bytesRead)))
    throw new InputError(`${path} exists, and is not ${what}. Name another --out.`);
}
