import { fingerprint, readChunks } from '@newsloom/core';
import type { Split } from '@newsloom/datasets';
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.{1,2}\/[^'"]+)['"]/g;

/** SHA-256 of each part of the data after reading and splitting, so paths and file names do not matter. */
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

/** Each file's SHA-256, by path. An unreadable file is left out: the model that needs it reports the error. */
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

/** One checksum of the modules and of every file that they import by a relative path. */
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
        // The import is in a comment, or in code that never runs.
      }
    }
  }
  return fingerprint(sources);
}
