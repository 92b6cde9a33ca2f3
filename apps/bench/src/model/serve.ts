import { InputError, quote } from '@newsloom/core';
import { serve as listen, type ServeOptions as Options, type Server } from '@newsloom/server';
import { execFile } from 'node:child_process';
import { setPriority } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { readConfig } from '../config';
import { stopSignal } from '../signals';
import { databaseOf } from './database';
import type { FromOptions } from './load';

export interface ServeOptions
  extends FromOptions, Pick<Options, 'host' | 'port' | 'apiKey' | 'origins' | 'retainDays' | 'logLevel'> {
  database?: string;
  arm?: string[];
  retrainHours?: number;
}

function armOf(text: string): [string, { model: string; share?: number }] {
  const [, name, model, share] = /^([^=]+)=(.+?)(?::(\d*\.?\d+))?$/.exec(text) ?? [];
  if (!name)
    throw new InputError(`--arm: expected one like new=new.model or new=new.model:0.1, not ${quote(text)}.`);
  return [name, { model, share: share === undefined ? undefined : Number(share) }];
}

/** A person at a terminal gets words, not JSON. */
function writePlainly(line: string): void {
  const { msg, err, method, route, status } = JSON.parse(line);
  console.error(route ? `${method} ${route}: ${status}` : err ? `${msg}: ${err.message}` : msg);
}

/** The child replaces the model's file if its result is no worse, and the service takes that in as it would any other. */
async function retrainEvery(
  hours: number,
  options: ServeOptions,
  { log }: Server,
  signal: AbortSignal,
): Promise<void> {
  const { from, config, threads = 1 } = options;
  const words = [
    'train',
    `--from=${from}`,
    `--out=${from}`,
    `--threads=${threads}`,
    '--if-no-worse',
    '--json',
  ];
  if (config) words.push(`--config=${config}`);
  // Other users can see a command's words, and the address may hold a password.
  const env = { ...process.env, NEWSLOOM_DATABASE: databaseOf(options) };
  while (await setTimeout(hours * 3_600_000, true, { signal }).catch(() => false)) {
    const running = promisify(execFile)(process.execPath, [process.argv[1], ...words], {
      env,
      signal,
      maxBuffer: Infinity,
    });
    try {
      if (running.child.pid) setPriority(running.child.pid, 19);
      const { comparison } = JSON.parse((await running).stdout);
      log.info(
        comparison,
        `A retrained model was ${comparison.isNoWorse ? 'no worse, and is taken' : 'worse, and is dropped'}`,
      );
    } catch (error) {
      const { stderr, message } = error as Error & { stderr?: string };
      if (!signal.aborted)
        log.warn(
          {},
          `No model was retrained. ${
            stderr
              ?.trim()
              .split('\n')
              .findLast((line) => /^(newsloom:|\w*Error)/.test(line)) ?? message
          }`,
        );
    }
  }
}

export async function serve(options: ServeOptions): Promise<void> {
  const arms = Object.fromEntries((options.arm ?? []).map(armOf));
  if (Object.keys(arms).length < (options.arm?.length ?? 0))
    throw new InputError('--arm: two arms have one name.');
  const server = await listen(options.from, {
    ...options,
    arms,
    database: databaseOf(options),
    apiKey: options.apiKey || undefined,
    parts: (await readConfig(options.config)).parts,
    log: process.stderr.isTTY ? { write: writePlainly } : process.stderr,
  });
  const stopping = new AbortController();
  const retraining =
    options.retrainHours && retrainEvery(options.retrainHours, options, server, stopping.signal);
  await stopSignal();
  stopping.abort();
  await Promise.all([retraining, server.close()]);
}
