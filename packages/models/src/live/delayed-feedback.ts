import type { Feedback, Recommender } from '@newsloom/core';
import { Heap } from 'heap-js';
import { z } from 'zod';

const DEFAULT_DELAY_SECONDS = 60;

/** How long feedback takes to reach a model. */
export const delayOption = z.number().min(0).default(DEFAULT_DELAY_SECONDS);

interface Waiting {
  feedback: Feedback;
  arrival: number;
}

/** Holds feedback back until a model's delay has passed. Training, the bench and the service all go through this. */
export class DelayedFeedback {
  /** In milliseconds. */
  readonly delay: number;
  private arrivals: number = 0;
  private readonly waiting: Heap<Waiting> = new Heap<Waiting>(
    (left, right) => left.feedback.time - right.feedback.time || left.arrival - right.arrival,
  );

  constructor(private readonly model: Pick<Recommender, 'observe' | 'delaySeconds'>) {
    // Even with no delay, an impression must not see its own outcome.
    this.delay = Math.max(1, 1000 * (model.delaySeconds ?? DEFAULT_DELAY_SECONDS));
  }

  /** What has not been passed on yet, in the order of arrival. */
  get pending(): Feedback[] {
    return this.waiting.heapArray
      .toSorted((left, right) => left.arrival - right.arrival)
      .map(({ feedback }) => feedback);
  }

  add(feedback: Feedback): void {
    this.waiting.push({ feedback, arrival: this.arrivals++ });
  }

  /** What is waiting from this reader will still count, under no name. */
  forget(reader: number): void {
    for (const { feedback } of this.waiting.heapArray) if (feedback.reader === reader) feedback.reader = -1;
  }

  isAnyDue(now: number): boolean {
    return (this.waiting.peek()?.feedback.time ?? NaN) + this.delay <= now;
  }

  /** Passes on what is due, oldest first. */
  release(now: number): void {
    while (this.isAnyDue(now)) {
      const due = this.waiting.pop();
      if (due) this.model.observe?.(due.feedback);
    }
  }
}
