import {
  concatImpressions,
  labelsAt,
  Random,
  range,
  resized,
  rowOf,
  toLists,
  withoutLabels,
  zeroVectors,
  type Controls,
  type Impressions,
  type Vectors,
} from '@newsloom/core';
import type { Activity } from '../activity/activity';
import type { FeatureTable } from './feature-table';

/** The content model scores this many candidates at once. */
const BATCH_ROWS = 8192;

/** Rows for the trees to learn from, in lists. */
export class Examples {
  private readonly features: Vectors;
  private readonly labels: number[] = [];
  private readonly offsets: number[] = [0];
  private waiting: { log: Impressions; signals: Vectors }[] = [];
  private waitingRows: number = 0;
  private readonly random: Random;

  /** Of each list, the clicks and at most `negatives` others are kept. */
  constructor(
    readonly table: FeatureTable,
    private readonly negatives: number,
    seed: number,
    private readonly controls: Controls,
  ) {
    [this.features, this.random] = [zeroVectors(0, table.features.length), new Random(seed)];
  }

  /** `activity` stands as it did at the impressions' times. */
  async add(log: Impressions, activity: Activity): Promise<void> {
    this.waiting.push({ log, signals: this.table.start(log, activity) });
    if ((this.waitingRows += log.labels.length) >= BATCH_ROWS) await this.flush();
  }

  /** Undefined where no list has both a click and a non-click. */
  async build(): Promise<{ features: Vectors; labels: Uint8Array; offsets: Int32Array } | undefined> {
    await this.flush();
    const { features, labels, offsets } = this;
    return labels.length > 0
      ? { features, labels: Uint8Array.from(labels), offsets: Int32Array.from(offsets) }
      : undefined;
  }

  private async flush(): Promise<void> {
    const { waiting, features } = this;
    if (waiting.length === 0) return;
    const log = concatImpressions(waiting.map((entry) => entry.log));
    const signals = zeroVectors(this.waitingRows, waiting[0].signals.dimensions);
    waiting.reduce((first, { signals: { data } }) => (signals.data.set(data, first), first + data.length), 0);
    [this.waiting, this.waitingRows] = [[], 0];
    const { table } = await this.table.finish(signals, withoutLabels(log), {
      threads: this.controls.threads,
    });
    log.ids.forEach((_, impression) => {
      const labels = labelsAt(log, impression);
      const [clicks, others] = [1, 0].map((label) =>
        range(labels.length).filter((place) => labels[place] === label),
      );
      if (clicks.length === 0 || others.length === 0) return;
      // In a random order, so that the place of a tie says nothing.
      const kept = this.random.shuffle(
        toLists([clicks, this.random.shuffle(others).subarray(0, this.negatives)]).values,
      );
      features.data = resized(features.data, (features.rows + kept.length) * features.dimensions);
      for (const place of kept) {
        rowOf(features, features.rows++).set(rowOf(table, log.candidates.offsets[impression] + place));
        this.labels.push(labels[place]);
      }
      this.offsets.push(features.rows);
    });
  }
}
