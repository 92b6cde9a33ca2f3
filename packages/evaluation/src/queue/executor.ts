import { fingerprint, InputError } from '@newsloom/core';
import type { Queue } from 'bullmq';
import { addAbortListener } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { ExperimentControls } from '../controls';
import type { Executor, Job, JobResult } from '../job';
import { connectionTo, QUEUE_NAME, sayOnce, unpack, type Message, type Notice } from './protocol';

/** If workers turn the jobs down for this long, and none takes one, the call ends. */
const PATIENCE_MILLISECONDS = 15_000;
const POLL_MILLISECONDS = 200;

/** Follows jobs by asking for their state. An event can be lost with the connection, and a job with a Redis that restarts. */
class Tracker {
  /** By id, those without a result. An id is a hash of the job, so a repeated call collects the results that are waiting. */
  readonly pending: Map<string, Job>;
  /** By id: the time of the first objection that was seen since a job last ran. */
  private readonly turnedDown: Map<string, number> = new Map();

  constructor(
    private readonly queue: Queue<Message, void>,
    jobs: Job[],
  ) {
    this.pending = new Map(jobs.map((job) => [`run-${fingerprint(job)}`, job]));
  }

  /** Adds the jobs that the queue lacks, and counts them. */
  async addMissing(): Promise<number> {
    const known = new Set(
      await this.queue.getRanges(['waiting', 'active', 'delayed', 'completed', 'failed']),
    );
    const missing = [...this.pending].filter(([id]) => !known.has(id));
    await this.queue.addBulk(missing.map(([jobId, job]) => ({ name: job.name, data: job, opts: { jobId } })));
    return missing.length;
  }

  async *finished(): AsyncGenerator<[Job, JobResult]> {
    for (const id of await this.idsIn(['completed', 'failed'])) {
      const [entry, job] = [await this.queue.getJob(id), this.pending.get(id)];
      if (!entry || !job) continue;
      const { data, failedReason } = entry;
      yield [
        job,
        data.result ? unpack(data.result) : { failure: { message: failedReason, isInputError: false } },
      ];
      this.pending.delete(id);
      this.turnedDown.clear();
      await entry.remove();
    }
  }

  /** What workers have against the jobs, and whether that has lasted too long while none was running. */
  async objections(): Promise<{ objection: string; isFinal: boolean }[]> {
    const found = [];
    const active = await this.idsIn(['active']);
    for (const id of [...active, ...(await this.idsIn(['delayed']))]) {
      const { objection, time } = ((await this.queue.getJob(id))?.progress || {}) as Notice;
      if (objection) found.push({ objection, id, time });
      else if (active.includes(id)) this.turnedDown.clear();
    }
    return found.map(({ objection, id, time }) => ({
      objection,
      isFinal: time - this.turnedDown.getOrInsert(id, time) > PATIENCE_MILLISECONDS,
    }));
  }

  private async idsIn(states: Parameters<Queue['getRanges']>[0]): Promise<string[]> {
    return (await this.queue.getRanges(states)).filter((id) => this.pending.has(id));
  }
}

/** Hands jobs to workers. */
export async function queueExecutor(url: string, controls: ExperimentControls): Promise<Executor> {
  const { signal, onMessage } = controls;
  const connection = await connectionTo(url);
  // Loaded here, so that a program without a queue never loads it.
  const { Queue } = await import('bullmq');
  return async (jobs, onResult) => {
    signal?.throwIfAborted();
    if (jobs.length === 0) return;
    // While Redis is away, commands wait for it.
    const queue = new Queue<Message, void>(QUEUE_NAME, {
      connection: { ...connection, maxRetriesPerRequest: null },
      streams: { events: { maxLen: 100 } },
    });
    const [tracker, say] = [new Tracker(queue, jobs), sayOnce(controls)];
    queue.on('error', (error) => say(`The queue: ${error.message}`));

    async function follow(): Promise<void> {
      await tracker.addMissing();
      onMessage?.(
        `Queued ${jobs.length} runs. They wait for "newsloom worker" with the same --queue, --data and --config.`,
      );
      while (tracker.pending.size > 0) {
        await setTimeout(POLL_MILLISECONDS, undefined, { signal });
        for await (const [job, result] of tracker.finished()) await onResult(job, result);
        if ((await tracker.addMissing()) > 0) say('The queue has lost runs, which are queued again.');
        for (const { objection, isFinal } of await tracker.objections()) {
          say(`A worker turns runs down, since ${objection}.`);
          if (isFinal)
            throw new InputError(
              `No worker takes the runs: ${objection}. Start one that fits, and repeat this command.`,
            );
        }
      }
    }

    const aborted = Promise.withResolvers<Event>();
    const listener = signal && addAbortListener(signal, aborted.resolve);
    const following = follow();
    try {
      await Promise.race([following, aborted.promise]);
    } finally {
      listener?.[Symbol.dispose]();
      // Closing while BullMQ awaits a reply causes an unhandled rejection, so a step that is under way may end first.
      await Promise.race([following.catch(() => undefined), setTimeout(1000, undefined, { ref: false })]);
      await queue.close();
      signal?.throwIfAborted();
    }
  };
}
