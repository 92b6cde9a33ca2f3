import type { Job as Queued } from 'bullmq';
import type { ExperimentControls } from '../controls';
import type { Job, JobResult } from '../job';
import { connectionTo, pack, QUEUE_NAME, sayOnce, type Message, type Notice } from './protocol';

/** Runs a worker's jobs. It must not block this thread, which renews the job's lock. */
export interface JobRunner {
  /** Loads the data, and gives its description. */
  open(): Promise<string>;
  objection(job: Job): Promise<string | undefined>;
  run(job: Job): Promise<JobResult>;
  /** Stops at once. A job that is running rejects. */
  close(): void;
}

interface WorkerOptions extends Pick<ExperimentControls, 'onMessage'> {
  queue: string;
  /** A job goes to another worker when this one is silent for so long. */
  lockSeconds: number;
  /** Called once the worker is ready. When it resolves, the worker hands its job back and stops. */
  untilStopped(): Promise<unknown>;
}

/** A job that this worker cannot run is offered again after this long. */
const RETRY_MILLISECONDS = 3000;
/** A job fails when this many workers have died under it. */
const MAX_DEATHS = 5;
/** Results that nobody collects are kept for a week. */
const RETENTION = { age: 7 * 24 * 3600 };

/** Takes jobs from the queue, one at a time, until it is stopped. */
export async function runWorker(runner: JobRunner, options: WorkerOptions): Promise<void> {
  const { queue, lockSeconds, untilStopped, onMessage } = options;
  const connection = await connectionTo(queue);
  const { DelayedError, Worker } = await import('bullmq');
  const data = await runner.open().catch((error) => {
    runner.close();
    throw error;
  });
  const say = sayOnce(options);
  let isStopping = false;

  const take = async (queued: Queued<Message, void>, token?: string): Promise<void> => {
    const job = queued.data;
    // Its worker died just after finishing it.
    if (job.result) return;
    const handBack = async (milliseconds: number): Promise<never> => {
      await queued.moveToDelayed(Date.now() + milliseconds, token);
      throw new DelayedError();
    };
    const objection = await runner.objection(job);
    await queued.updateProgress({ objection, time: Date.now() } satisfies Notice);
    if (objection) {
      say(`This worker leaves runs to others, since ${objection}.`);
      return handBack(RETRY_MILLISECONDS);
    }
    onMessage?.(`Running ${job.name}, seed ${job.seed}, on ${job.threads} threads.`);
    const result = await runner.run(job).catch(async (error) => {
      // Ctrl-C reaches both processes, in either order.
      await new Promise((resolve) => setTimeout(resolve, 100));
      return isStopping ? handBack(0) : Promise.reject(error);
    });
    onMessage?.(`Finished ${job.name}, seed ${job.seed}.`);
    await queued.updateData({ ...job, result: pack(result) });
  };

  const worker = new Worker<Message, void>(QUEUE_NAME, take, {
    connection,
    lockDuration: 1000 * lockSeconds,
    stalledInterval: 500 * lockSeconds,
    maxStalledCount: MAX_DEATHS,
    removeOnComplete: RETENTION,
    removeOnFail: RETENTION,
  });
  worker.on('error', (error) => say(`The queue: ${error.message}`));
  onMessage?.(`Waiting for runs on ${data}.`);
  await untilStopped();
  isStopping = true;
  runner.close();
  await worker.close();
}
