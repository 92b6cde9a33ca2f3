import { fingerprint, readChunks } from '@newsloom/core';
import type { Split } from '@newsloom/datasets';
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.{1,2}\/[^'"]+)['"]/g;

/** SHA-256 of the data as it was read and split, so that its place and its files' names do not matter. */
export function dataChecksums({
  catalogue,
  train,
  validation,
  test,
  fittable,
}: Split): Record<string, string> {
  const { articles, labels = [], ...knowledge } = catalogue;
  const parts = {
    articles: [articles, fittable],
    knowledge: [knowledge, [...labels]],
    train,
    validation,
    test,
  };
  return Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, fingerprint(part)]));
}

/** By path. A file that cannot be read is left out: the model that needs it says so. */
export async function fileChecksums(paths: string[]): Promise<Map<string, string>> {
  const checksums = new Map<string, string>();
  const add = async (path: string): Promise<void> => {
    const hash = createHash('sha256');
    for await (const chunk of readChunks(path)) hash.update(chunk);
    checksums.set(path, hash.digest('hex'));
  };
  for (const path of new Set(paths)) await add(path).catch(() => undefined);
  return checksums;
}

/** Of the modules, and of the files that they import by a relative path. */
export async function moduleChecksum(paths: string[]): Promise<string> {
  const files = new Set(paths);
  const sources: string[] = [];
  for (const file of files) {
    const source = await readFile(file, 'utf8');
    sources.push(source.replaceAll('\r\n', '\n'));
    for (const [, specifier] of source.matchAll(RELATIVE_IMPORT)) {
      try {
        files.add(createRequire(file).resolve(specifier));
      } catch {
        // It was in a comment, or is never loaded.
      }
    }
  }
  return fingerprint(sources);
}
