import { runWorker } from '@newsloom/evaluation';
import type { InputOptions } from './options';
import { progress } from './progress';
import { RunnerProcess } from './runner-process';
import { stopSignal } from './signals';

export interface WorkerOptions extends InputOptions {
  queue: string;
  lock: number;
}

export async function worker({ queue, lock, ...inputs }: WorkerOptions): Promise<void> {
  const options = { queue, lockSeconds: lock, untilStopped: stopSignal, onMessage: progress.say };
  await runWorker(new RunnerProcess(inputs), options);
}
