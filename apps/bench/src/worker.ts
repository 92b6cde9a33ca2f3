import { DelayedError, Worker, type Job as Queued } from 'bullmq';
import type { Job } from './experiment/job';
import { connectionTo, pack, QUEUE_NAME, sayOnce, type Notice } from './experiment/queue';
import { RunnerProcess, type RunnerOptions } from './experiment/runner-process';
import { progress } from './progress';
import { stopSignal } from './signals';

export interface WorkerOptions extends RunnerOptions {
  queue: string;
  lock: number;
}

/** A job that this worker cannot run is offered again after this long. */
const RETRY_MILLISECONDS = 3000;
/** A job fails when this many workers have died under it. */
const MAX_DEATHS = 5;
/** Results that nobody collects are kept for a week. */
const KEPT = { age: 7 * 24 * 3600 };

export async function worker({ queue, lock, ...options }: WorkerOptions): Promise<void> {
  const connection = await connectionTo(queue);
  let runner = new RunnerProcess();
  const data = await runner.call('open', options).catch((error) => {
    runner.end();
    throw error;
  });
  const say = sayOnce();
  let isStopping = false;

  const take = async (queued: Queued<Job, string>, token?: string): Promise<string> => {
    const job = queued.data;
    const handBack = async (milliseconds: number): Promise<never> => {
      await queued.moveToDelayed(Date.now() + milliseconds, token);
      throw new DelayedError();
    };
    if (runner.hasEnded) await (runner = new RunnerProcess()).call('open', options);
    const objection = await runner.call('objection', job);
    await queued.updateProgress({ objection } satisfies Notice);
    if (objection) {
      say(`This worker leaves runs to others, since ${objection}.`);
      return handBack(RETRY_MILLISECONDS);
    }
    progress.say(`Running ${job.name}, seed ${job.seed}, on ${job.threads} threads.`);
    const result = await runner.call('run', job).catch(async (error) => {
      // Ctrl-C reaches both processes, in either order.
      await new Promise((resolve) => setTimeout(resolve, 100));
      return isStopping ? handBack(0) : Promise.reject(error);
    });
    progress.say(`Finished ${job.name}, seed ${job.seed}.`);
    return pack(result);
  };

  const taker = new Worker<Job, string>(QUEUE_NAME, take, {
    connection,
    lockDuration: 1000 * lock,
    stalledInterval: 500 * lock,
    maxStalledCount: MAX_DEATHS,
    removeOnComplete: KEPT,
    removeOnFail: KEPT,
  });
  taker.on('error', (error) => say(`The queue: ${error.message}`));
  progress.say(`Waiting for runs on ${data}.`);
  await stopSignal();
  isStopping = true;
  runner.end();
  await taker.close();
}
