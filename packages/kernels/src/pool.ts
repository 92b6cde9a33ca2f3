import { Worker } from 'node:worker_threads';
import { kernelModule, type KernelExports } from './module';

// The job board, which all threads share. Words: chunks not yet claimed, chunks not yet done, failure, and
// whether each worker is alive. Numbers: the job itself.
const UNCLAIMED = 0;
const UNFINISHED = 1;
const FAILED = 2;
const FIRST_WORKER = 3;
const MAX_ARGUMENTS = 16;

/** A worker that has been idle this long ends, so that its memory can be collected. */
const IDLE_MILLISECONDS = 500;
/** Workers start only once this much work has been done without them: starting one costs about as much. */
const SOLO_MILLISECONDS = 10;
/** Waking a sleeping thread takes as long as a small job, so threads look a few times before they sleep. */
const SPINS = 20_000;

// Kept as text, so that there is no worker file for a bundler to lose. The main thread has the same loop in `run`.
const WORKER_SOURCE = `
const { module, memory, words, job, thread } = require('node:worker_threads').workerData;
const { exports } = new WebAssembly.Instance(module, { env: { memory } });
const kernels = Object.values(exports);
for (let spins = 0; ; ) {
  const unclaimed = Atomics.load(words, ${UNCLAIMED});
  if (unclaimed === 0) {
    if (spins++ > ${SPINS} && Atomics.wait(words, ${UNCLAIMED}, 0, ${IDLE_MILLISECONDS}) === 'timed-out') break;
    continue;
  }
  if (Atomics.compareExchange(words, ${UNCLAIMED}, unclaimed, unclaimed - 1) !== unclaimed) continue;
  // The job cannot change while this chunk is unfinished.
  const from = job[1] + (job[4] - unclaimed) * job[3];
  try {
    exports.useScratch(job[5] + thread * job[6]);
    kernels[job[0]](from, Math.min(job[2], from + job[3]), ...job.subarray(8, 8 + job[7]));
  } catch {
    Atomics.store(words, ${FAILED}, 1);
  }
  if (Atomics.sub(words, ${UNFINISHED}, 1) === 1) Atomics.notify(words, ${UNFINISHED});
  spins = 0;
}
Atomics.store(words, ${FIRST_WORKER} + thread, 0);
`;

export interface Job {
  kernel: string;
  from: number;
  to: number;
  /** How many work items a thread takes at a time. */
  grain: number;
  scratch: number;
  scratchBytes: number;
  values: number[];
}

/** Runs kernels on the calling thread and on workers. It never waits for a worker to start. */
export class Pool {
  private readonly exports: KernelExports;
  private readonly kernelNames: string[];
  private readonly words: Int32Array;
  private readonly job: Float64Array = new Float64Array(new SharedArrayBuffer(8 * (8 + MAX_ARGUMENTS)));
  private busyMilliseconds: number = 0;

  constructor(
    private readonly memory: WebAssembly.Memory,
    readonly threads: number,
  ) {
    this.exports = new WebAssembly.Instance(kernelModule().module, { env: { memory } })
      .exports as KernelExports;
    this.kernelNames = Object.keys(this.exports);
    this.words = new Int32Array(new SharedArrayBuffer(4 * (FIRST_WORKER + threads)));
  }

  run({ kernel, from, to, grain, scratch, scratchBytes, values }: Job): void {
    const { exports, words } = this;
    const runChunk = (start: number): void => {
      exports.useScratch(scratch);
      exports[kernel](start, Math.min(to, start + grain), ...values);
    };
    const chunks = Math.ceil((to - from) / grain);
    if (chunks <= 1 || this.threads === 1) {
      for (let start = from; start < to; start += grain) runChunk(start);
      return;
    }

    const began = performance.now();
    this.job.set([
      this.kernelNames.indexOf(kernel),
      from,
      to,
      grain,
      chunks,
      scratch,
      scratchBytes,
      values.length,
      ...values,
    ]);
    Atomics.store(words, UNFINISHED, chunks);
    Atomics.store(words, UNCLAIMED, chunks);
    Atomics.notify(words, UNCLAIMED, chunks - 1);
    let failure: unknown;
    for (let unclaimed: number; (unclaimed = Atomics.load(words, UNCLAIMED)) > 0;) {
      if (Atomics.compareExchange(words, UNCLAIMED, unclaimed, unclaimed - 1) !== unclaimed) continue;
      if (this.busyMilliseconds + performance.now() - began > SOLO_MILLISECONDS) this.startWorkers(chunks);
      try {
        runChunk(from + (chunks - unclaimed) * grain);
      } catch (error) {
        failure = error;
      }
      Atomics.sub(words, UNFINISHED, 1);
    }
    for (let unfinished: number, spins = 0; (unfinished = Atomics.load(words, UNFINISHED)) > 0; spins++) {
      if (spins > SPINS) Atomics.wait(words, UNFINISHED, unfinished);
    }
    this.busyMilliseconds += performance.now() - began;
    if (Atomics.exchange(words, FAILED, 0) || failure)
      throw new Error(`The kernel ${kernel} failed.`, { cause: failure });
  }

  private startWorkers(chunks: number): void {
    const { memory, words, job } = this;
    for (let thread = 1; thread < Math.min(chunks, this.threads); thread++) {
      if (Atomics.exchange(words, FIRST_WORKER + thread, 1) === 1) continue;
      const workerData = { module: kernelModule().module, memory, words, job, thread };
      const worker = new Worker(WORKER_SOURCE, { eval: true, workerData, execArgv: [], env: {} });
      // A worker that cannot start has claimed nothing, so the other threads do its share.
      worker.on('error', (error: Error) =>
        process.emitWarning(`A newsloom worker thread failed: ${error.message}`),
      );
      worker.unref();
    }
  }
}
