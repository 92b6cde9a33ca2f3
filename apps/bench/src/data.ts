import type { Dataset } from '@newsloom/core';
import { generateNewsroom, readDataset, type ReadOptions } from '@newsloom/datasets';
import { withLinkedEntities } from '@newsloom/evaluation';
import { progress } from './progress';

/** What `--data` names, or the generated newsroom. */
export async function readData(
  path: string | undefined,
  options: ReadOptions & { needsLog?: boolean },
): Promise<Dataset> {
  if (path === undefined) return generateNewsroom();
  return withLinkedEntities(await readDataset(path, { ...options, onProgress: progress.update }));
}
