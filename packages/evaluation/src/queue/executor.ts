import { fingerprint, InputError } from '@newsloom/core';
import type { QueueEvents, Job as Queued } from 'bullmq';
import { addAbortListener } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import type { ExperimentControls } from '../controls';
import type { Executor, Job } from '../job';
import { connectionTo, QUEUE_NAME, sayOnce, unpack, type Notice } from './protocol';

/** If workers turn the jobs down for this long, and none takes one, the call ends. */
const PATIENCE_MILLISECONDS = 15_000;

/** Rejects once workers have turned the jobs down for too long while none is running. */
function watchObjections(
  events: QueueEvents,
  queued: Queued<Job, string>[],
  say: (message: string) => void,
): Promise<never> {
  const ids = new Set(queued.map(({ id }) => id));
  const firstTurnedDown = new Map<string, number>();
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

/** Hands jobs to workers. A job's id is a hash of its content, so a repeated call collects the results that are waiting. */
export async function queueExecutor(url: string, controls: ExperimentControls): Promise<Executor> {
  const { signal, onMessage } = controls;
  const connection = await connectionTo(url);
  // Loaded here, so that a program without a queue never loads it.
  const { Queue, QueueEvents } = await import('bullmq');
  return async (jobs, onResult) => {
    signal?.throwIfAborted();
    if (jobs.length === 0) return;
    const queue = new Queue<Job, string>(QUEUE_NAME, { connection });
    const events = new QueueEvents(QUEUE_NAME, { connection });
    const say = sayOnce(controls);
    for (const source of [queue, events] as NodeJS.EventEmitter[])
      source.on('error', (error: Error) => say(`The queue: ${error.message}`));
    const aborted = Promise.withResolvers<Event>();
    const listener = signal && addAbortListener(signal, aborted.resolve);
    try {
      await events.waitUntilReady();
      const queued = await queue.addBulk(
        jobs.map((job) => ({ name: job.name, data: job, opts: { jobId: `run-${fingerprint(job)}` } })),
      );
      onMessage?.(
        `Queued ${jobs.length} runs. They wait for "newsloom worker" with the same --queue, --data and --config.`,
      );
      const collect = async (entry: Queued<Job, string>, index: number): Promise<void> => {
        const result = await entry
          .waitUntilFinished(events)
          .then(unpack, ({ message }: Error) => ({ failure: { message, isInputError: false } }));
        await onResult(jobs[index], result);
        await entry.remove();
      };
      await Promise.race([
        Promise.all(queued.map(collect)),
        watchObjections(events, queued, say),
        aborted.promise,
      ]);
      signal?.throwIfAborted();
    } finally {
      listener?.[Symbol.dispose]();
      // Closing while BullMQ awaits a reply causes an unhandled rejection, so one round trip lets the replies arrive.
      if (signal?.aborted)
        await setImmediate()
          .then(() => queue.count())
          .catch(() => undefined);
      await Promise.all([queue.close(), events.close()]);
    }
  };
}
