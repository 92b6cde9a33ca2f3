// Headless Chromium for tests. They are skipped where it is neither on the PATH nor named in CHROMIUM.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { onTestFinished } from 'vitest';

const executablePath =
  process.env.CHROMIUM ??
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
    .find(existsSync);

export const lacksBrowser = executablePath === undefined;

/** An empty page, with a record of what it requests and of what goes wrong in it. */
export async function newPage(
  width: number,
): Promise<{ page: Page; requests: string[]; problems: string[] }> {
  const browser = await chromium.launch({ executablePath, args: ['--disable-quic'] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  const [requests, problems]: string[][] = [[], []];
  page.on('request', (request) => requests.push(request.url()));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  return { page, requests, problems };
}
