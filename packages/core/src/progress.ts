import { setImmediate } from 'node:timers/promises';

export interface Progress {
  stage: string;
  done: number;
  total: number;
}

/** What every long call accepts. */
export interface Controls {
  /** Default: every core. The same seed and thread count give the same result. */
  threads?: number;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Separates a call's controls from the settings that describe its model. */
export function splitControls<Options extends Controls>(
  options: Options,
): [Controls, Omit<Options, keyof Controls>] {
  const { threads, signal, onProgress, ...settings } = options;
  return [{ threads, signal, onProgress }, settings];
}

const MILLISECONDS_BETWEEN_PAUSES = 20;
let lastPause = performance.now();

/** Lets the event loop run if it has waited long, and throws if the caller has aborted. */
export async function yieldToEventLoop({ signal }: Controls = {}): Promise<void> {
  if (performance.now() - lastPause > MILLISECONDS_BETWEEN_PAUSES) {
    await setImmediate();
    lastPause = performance.now();
  }
  signal?.throwIfAborted();
}

const ROWS_BETWEEN_YIELDS = 4096;

/** Calls `work` for each of `count` rows, and yields to the event loop between slices of them. */
export async function forEachRow(
  count: number,
  work: (row: number) => void,
  controls?: Controls,
): Promise<void> {
  for (let from = 0; from < count; from += ROWS_BETWEEN_YIELDS) {
    for (let row = from; row < Math.min(count, from + ROWS_BETWEEN_YIELDS); row++) work(row);
    await yieldToEventLoop(controls);
  }
}

/** One stage of a long job. */
export class Stage {
  private done: number = 0;

  constructor(
    private readonly name: string,
    private readonly total: number,
    private readonly controls: Controls,
  ) {
    controls.signal?.throwIfAborted();
    this.report();
  }

  async advance(amount: number = 1): Promise<void> {
    this.done = Math.min(this.total, this.done + amount);
    this.report();
    await yieldToEventLoop(this.controls);
  }

  /** Ends a stage that needed less than its total. */
  async finish(): Promise<void> {
    if (this.done < this.total) await this.advance(this.total);
  }

  /** Runs `work` over [0, count) in slices, advancing after each. */
  async inSlices(count: number, size: number, work: (from: number, to: number) => void): Promise<void> {
    for (let from = 0; from < count; from += size) {
      const to = Math.min(count, from + size);
      work(from, to);
      await this.advance(to - from);
    }
  }

  private report(): void {
    this.controls.onProgress?.({ stage: this.name, done: this.done, total: this.total });
  }
}
