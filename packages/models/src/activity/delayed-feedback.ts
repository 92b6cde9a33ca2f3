import type { Feedback } from '@newsloom/core';
import { z } from 'zod';

const DEFAULT_DELAY_SECONDS = 60;

/** How long feedback takes to reach a model. */
export const delayOption = z.number().min(0).default(DEFAULT_DELAY_SECONDS);

/** Holds feedback back until a delay has passed. Training, the bench and the service all go through this. */
export class DelayedFeedback {
  /** In milliseconds. */
  readonly delay: number;
  private queue: Feedback[] = [];
  /** How many at the front of the queue have been released. */
  private released: number = 0;
  private isSorted: boolean = true;

  constructor(
    private readonly observe: (feedback: Feedback) => void,
    delaySeconds: number = DEFAULT_DELAY_SECONDS,
  ) {
    // Even with no delay, an impression must not see its own outcome.
    this.delay = Math.max(1, 1000 * delaySeconds);
  }

  get pending(): Feedback[] {
    return this.queue.slice(this.released);
  }

  add(feedback: Feedback): void {
    this.isSorted &&= !(feedback.time < (this.queue.at(-1)?.time ?? NaN));
    this.queue.push(feedback);
  }

  /** What is waiting from this reader will still count, under no name. */
  forget(reader: number): void {
    for (const feedback of this.queue) if (feedback.reader === reader) feedback.reader = -1;
  }

  /** The `index`th of what is waiting, oldest first, if it is due at `now`. */
  due(now: number, index: number = 0): Feedback | undefined {
    if (!this.isSorted || 2 * this.released > this.queue.length) {
      this.queue = this.pending.sort((left, right) => left.time - right.time);
      [this.released, this.isSorted] = [0, true];
    }
    const feedback = this.queue[this.released + index];
    return feedback?.time + this.delay <= now ? feedback : undefined;
  }

  /** Passes on what is due, oldest first. */
  release(now: number): void {
    for (let feedback; (feedback = this.due(now)); this.released++) this.observe(feedback);
  }
}
