// Helpers that the tests of several packages share.
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

/** Research data that may not be shipped. Tests that read it are skipped where it is absent. */
export const REAL_DATA =
  process.env.NEWSLOOM_DATA ?? fileURLToPath(new URL('../../shared/data', import.meta.url));
export const lacksRealData = !existsSync(REAL_DATA);

/** A folder with the given files, removed when the test ends. */
export function folderWith(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), 'newsloom-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function fileWith(name: string, content?: string | Uint8Array): string {
  return join(folderWith(content === undefined ? {} : { [name]: content }), name);
}

/** How many times the event loop ran during the work. */
export async function eventLoopTurns(work: () => Promise<unknown>): Promise<number> {
  let turns = 0;
  const timer = setInterval(() => turns++, 1);
  await work().finally(() => clearInterval(timer));
  return turns;
}

/** Controls that abort at the first progress report of the stage that matches. */
export function abortingAt(pattern: RegExp): {
  signal: AbortSignal;
  onProgress: (progress: { stage: string }) => void;
} {
  const controller = new AbortController();
  return {
    signal: controller.signal,
    onProgress: ({ stage }) => void (pattern.test(stage) && controller.abort()),
  };
}
