// What the caller and the workers share: the queue's name, the messages and the connection.
import { InputError } from '@newsloom/core';
import { deserialize, serialize } from 'node:v8';
import type { ExperimentControls } from '../controls';
import type { Job, JobResult } from '../job';

/** The number is the version of the messages. */
export const QUEUE_NAME = 'newsloom-1';

/** A worker sends this when it gets a job. With an objection, it does not run the job. */
export interface Notice {
  objection?: string;
  time: number;
}

/** A worker adds the result to the job's data. A returned value would also go into BullMQ's stream of events, and stay there. */
export type Message = Job & { result?: string };

export const pack = (result: JobResult): string => serialize(result).toString('base64');
export const unpack = (text: string): JobResult => deserialize(Buffer.from(text, 'base64'));

/** Fails at once if nothing answers. Once connected, BullMQ reconnects by itself. */
export async function connectionTo(url: string): Promise<{ url: string }> {
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url))
    throw new InputError('--queue needs an address like redis://127.0.0.1:6379.');
  const { Redis } = await import('ioredis');
  const probe = new Redis(url, { lazyConnect: true, retryStrategy: () => null, commandTimeout: 10_000 });
  let cause: Error | undefined;
  probe.on('error', (error) => (cause ??= error));
  try {
    await probe.connect();
    await probe.ping();
    return { url };
  } catch (error) {
    // The address may hold a password.
    throw new InputError(`No Redis answers at ${new URL(url).host}: ${(cause ?? (error as Error)).message}`);
  } finally {
    probe.disconnect();
  }
}

/** Passes each distinct message to `onMessage` once. */
export function sayOnce({ onMessage }: ExperimentControls): (message: string) => void {
  const said = new Set<string>();
  return (message) => {
    if (!said.has(message)) onMessage?.(message);
    said.add(message);
  };
}
