import { fingerprint, loadArtifact, saveArtifact } from '@newsloom/core';
import { kernelIdentity } from '@newsloom/kernels';
import { readdir, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { FEATURE_CODE_ID } from './generated/source-id';

const STORED = { kind: 'cached features', version: 1 };
const ENTRY_NAME = /^[a-z]+-[0-9a-f]{64}\.features$/;
/** Beyond this, the entries that were used longest ago are deleted. */
const MAX_BYTES = 4 * 2 ** 30;

interface Computed<Value> {
  value: Value;
  /** The time that computing took, also when it was read from the cache. */
  seconds: number;
}

async function prune(folder: string): Promise<void> {
  const paths = (await readdir(folder))
    .filter((name) => ENTRY_NAME.test(name))
    .map((name) => join(folder, name));
  const entries = await Promise.all(paths.map(async (path) => ({ path, stats: await stat(path) })));
  let bytes = 0;
  for (const { path, stats } of entries.sort((left, right) => right.stats.mtimeMs - left.stats.mtimeMs)) {
    if ((bytes += stats.size) > MAX_BYTES) await rm(path, { force: true });
  }
}

/** Computes a value, or reads it from `folder`. `inputs` must hold everything that the value depends on. */
export async function cached<Value>(
  folder: string,
  stage: string,
  inputs: unknown,
  compute: () => Promise<Value>,
): Promise<Computed<Value>> {
  const key = fingerprint({
    stage,
    inputs,
    format: STORED.version,
    source: FEATURE_CODE_ID,
    kernels: kernelIdentity(),
    unicode: process.versions.icu,
  });
  const path = join(folder, `${stage}-${key}.features`);
  // A missing or damaged entry is computed again.
  const stored = await loadArtifact<Computed<Value>>(path, STORED).catch(() => undefined);
  if (stored) {
    await utimes(path, new Date(), new Date()).catch(() => undefined);
    return stored;
  }
  const began = performance.now();
  const computed = { value: await compute(), seconds: (performance.now() - began) / 1000 };
  try {
    await saveArtifact(path, STORED, computed);
    await prune(folder);
  } catch (error) {
    process.emitWarning(`Features could not be cached: ${(error as Error).message}`);
  }
  return computed;
}
