import type { Controls, Feedback } from '@newsloom/core';
import type { Choice } from '@newsloom/features';
import type { Calibration } from '@newsloom/metrics';
import { ACTIVE_SPAN, DelayedFeedback, type Activity, type Model } from '@newsloom/models';
import type { MutableCatalogue } from './catalogue';
import type { Pipeline } from './pipeline/pipeline';
import type { Readers } from './readers';

export interface ModelInfo {
  /** The model's name and all its settings. */
  settings: Choice;
  seed: number;
  /** The time of the log's last event, in epoch milliseconds; 0 where it had no times. */
  trainedUntil: number;
  validationAuc: number | null;
  notes: string[];
}

/** What turns scores into probabilities: for lists that were given or retrieved, and for the model or its fallback. */
export type Calibrations<Each = Calibration> = Record<
  'given' | 'retrieved',
  Record<'model' | 'fallback', Each>
>;

export interface Compaction {
  /** Clicks up to this time are known to the model alone. The caller can record the later ones again. */
  keptUntil: number;
  /** Later clicks from before this time leave the histories. */
  deletedBefore?: number;
}

/** All that a trained model is: its pipeline, its articles, its readers and their activity. */
export class State {
  readonly model: Model;
  readonly activity: Activity;
  /** What a user's own live model has not been told yet. Ours read `activity`. */
  readonly unheard?: DelayedFeedback;
  /** Plain data that a caller keeps with the model. */
  bookmark?: unknown;
  /** The time of the latest recorded event. */
  private latest: number = -Infinity;

  constructor(
    readonly info: ModelInfo,
    readonly pipeline: Pipeline,
    /** None for a model that was trained without clicks. */
    readonly calibrations: Calibrations | undefined,
    readonly catalogue: MutableCatalogue,
    readonly readers: Readers,
    /** The time of a query that gives none. */
    public clock: number,
  ) {
    [this.model, this.activity] = [pipeline.parts.model, pipeline.activity];
    const { live, activity } = this.model;
    if (live && !activity) this.unheard = new DelayedFeedback((due) => live.observe(due), live.delaySeconds);
  }

  /** The first time at which all feedback counts. Undefined where none has a time. */
  get activeUntil(): number | undefined {
    const time = Math.max(this.latest, this.activity.at(-Infinity).counts.latest);
    return time > 0 ? time + this.activity.delayed.delay : undefined;
  }

  /** The articles at `rows` of the catalogue are new, or have changed. */
  async update(rows: Int32Array, controls: Controls): Promise<void> {
    const { model, catalogue } = this;
    await model.update(catalogue.data, rows, controls);
    if (!model.activity) this.activity.update(catalogue.data.articles, rows);
    this.pipeline.parts.newWords.update(rows.filter((row) => row >= catalogue.trained));
  }

  /** `isHeard` for feedback that a user's live model has had already. */
  record(feedback: Feedback, isHeard: boolean = false): void {
    this.activity.record(feedback);
    if (!isHeard) this.unheard?.add(feedback);
    this.latest = Math.max(this.latest, feedback.time);
    this.clock = Math.max(this.clock, feedback.time);
  }

  /**
   * Releases the feedback whose delay later events have outlasted. A user's live model has no way to see ahead without
   * changing, so it is also told what is due at a query's `time`. Neither goes past the present.
   */
  advance(time: number = this.latest): void {
    const now = Date.now();
    this.activity.delayed.release(Math.min(now, this.latest));
    this.unheard?.release(Math.min(now, time));
  }

  /** See `TrainedModel.compact`. */
  compact({ keptUntil, deletedBefore }: Compaction): number {
    const { activity, readers } = this;
    activity.compact();
    if (deletedBefore !== undefined) readers.dropClicks(keptUntil, deletedBefore);
    // A user's live model may still know them by their numbers.
    if (this.unheard) return 0;
    const { counts, shown } = activity.at(-Infinity);
    const waiting = new Set(activity.delayed.pending.map(({ reader }) => reader));
    const idle = readers
      .within(keptUntil, counts.latest - ACTIVE_SPAN)
      .filter((reader) => !waiting.has(reader) && !shown.has(reader));
    for (const reader of idle) readers.erase(reader);
    return idle.length;
  }

  eraseReader(reader: number): void {
    this.readers.erase(reader);
    for (const holder of [this.activity, this.unheard, this.model]) holder?.forget(reader);
  }
}
