import { fingerprint, InputError } from '@newsloom/core';
import { Queue, QueueEvents, type Job as Queued } from 'bullmq';
import { Redis } from 'ioredis';
import { deserialize, serialize } from 'node:v8';
import { progress } from '../progress';
import type { Executor, Job, Result } from './job';

/** Its number is the version of the messages. */
export const QUEUE_NAME = 'newsloom-1';
/** If workers turn the jobs down for this long, and none takes one, the call ends. */
const PATIENCE_MILLISECONDS = 15_000;

/** What a worker says of a job before running it, or instead. */
export interface Notice {
  objection?: string;
}

export const pack = (result: Result): string => serialize(result).toString('base64');
export const unpack = (text: string): Result => deserialize(Buffer.from(text, 'base64'));

/** Fails at once if nothing answers. Once connected, BullMQ reconnects by itself. */
export async function connectionTo(url: string): Promise<{ url: string }> {
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url))
    throw new InputError('--queue needs an address like redis://127.0.0.1:6379.');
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

export function sayOnce(): (message: string) => void {
  const said = new Set<string>();
  return (message) => void (said.size < said.add(message).size && progress.say(message));
}

/** Rejects when the workers have only objected for a while. */
function watchObjections(events: QueueEvents, queued: Queued<Job, string>[]): Promise<never> {
  const ids = new Set(queued.map(({ id }) => id));
  const [say, firstTurnedDown] = [sayOnce(), new Map<string, number>()];
  const running = new Set<string>();
  for (const ending of ['completed', 'failed', 'stalled'] as const)
    events.on(ending, ({ jobId }: { jobId: string }) => running.delete(jobId) && firstTurnedDown.clear());
  return new Promise((_, reject) =>
    events.on('progress', ({ jobId, data }) => {
      const { objection } = data as Notice;
      if (!ids.has(jobId)) return;
      if (!objection) return void running.add(jobId);
      say(`A worker turns runs down, since ${objection}.`);
      const since = firstTurnedDown.get(jobId) ?? Date.now();
      firstTurnedDown.set(jobId, since);
      if (running.size === 0 && Date.now() - since > PATIENCE_MILLISECONDS)
        reject(
          new InputError(
            `No worker takes the runs: ${objection}. Start one that fits, and repeat this command.`,
          ),
        );
    }),
  );
}

/** A job's id is its content, so a call that is repeated finds what the workers did in the meantime. */
export async function queueExecutor(url: string): Promise<Executor> {
  const connection = await connectionTo(url);
  return async (jobs, onResult) => {
    if (jobs.length === 0) return;
    const queue = new Queue<Job, string>(QUEUE_NAME, { connection });
    const events = new QueueEvents(QUEUE_NAME, { connection });
    const say = sayOnce();
    for (const source of [queue, events] as NodeJS.EventEmitter[])
      source.on('error', (error: Error) => say(`The queue: ${error.message}`));
    try {
      await events.waitUntilReady();
      const queued = await queue.addBulk(
        jobs.map((job) => ({ name: job.name, data: job, opts: { jobId: `run-${fingerprint(job)}` } })),
      );
      progress.say(
        `Queued ${jobs.length} runs. They wait for "newsloom worker" with the same --queue, --data and --config.`,
      );
      const collect = async (entry: Queued<Job, string>, at: number): Promise<void> => {
        const result = await entry
          .waitUntilFinished(events)
          .then(unpack, ({ message }: Error) => ({ failure: { message, isInputError: false } }));
        await onResult(jobs[at], result);
        await entry.remove();
      };
      await Promise.race([Promise.all(queued.map(collect)), watchObjections(events, queued)]);
    } finally {
      await Promise.all([queue.close(), events.close()]);
    }
  };
}
