import { listCount, zeroVectors, type Controls, type Requests, type Vectors } from '@newsloom/core';
import type { Activity } from '../activity/activity';
import { HOUR } from '../activity/click-counts';
import { liveSignals } from '../live/signals';
import { CONTENT_COLUMNS, type ContentSignals } from './content-signals';
import type { Feature } from './groups';

/** After this long without feedback, time stands still. */
const IDLE_LIMIT = HOUR;

/** Each turns one list's values of a signal into a feature, in place. */
const FORMS: Record<Feature['form'], (values: Float32Array) => void> = {
  value() {},
  relative(values) {
    let sum = 0;
    let count = 0;
    for (let row = 0; row < values.length; row++) {
      if (Number.isNaN(values[row])) continue;
      sum += values[row];
      count++;
    }
    for (let row = 0; row < values.length; row++) values[row] -= sum / count;
  },
  rank(values) {
    const sorted = values.toSorted();
    for (let row = 0; row < values.length; row++) {
      let low = 0;
      for (let high = sorted.length; low < high;) {
        const middle = (low + high) >>> 1;
        if (sorted[middle] <= values[row]) low = middle + 1;
        else high = middle;
      }
      values[row] = sorted.length - low;
    }
  },
};

/** Computes the trees' inputs in two steps: what depends on the moment, and then, for many requests at once, the rest. */
export class FeatureTable {
  private readonly signals: string[];
  /** For each feature, its signal's place among `signals`. */
  private readonly columns: number[];

  constructor(
    readonly features: Feature[],
    private readonly content: ContentSignals,
  ) {
    this.signals = [...new Set([...CONTENT_COLUMNS, ...features.map(({ signal }) => signal)])];
    this.columns = features.map(({ signal }) => this.signals.indexOf(signal));
  }

  start(requests: Requests, activity: Activity): Vectors {
    return liveSignals(requests, activity, this.signals, IDLE_LIMIT);
  }

  /** A row for each candidate and a column for each feature, and each candidate's most similar click. */
  async finish(
    signals: Vectors,
    requests: Requests,
    controls: Controls,
  ): Promise<{ table: Vectors; nearest: Int32Array }> {
    const nearest = await this.content.fill(signals, requests, this.columns.includes(0), controls);
    const table = zeroVectors(signals.rows, this.features.length);
    const { offsets } = requests.candidates;
    for (let request = 0; request < listCount(requests.candidates); request++)
      this.fillList(signals, table, offsets[request], offsets[request + 1]);
    return { table, nearest };
  }

  private fillList(
    { data: source, dimensions: width }: Vectors,
    { data, dimensions }: Vectors,
    from: number,
    to: number,
  ): void {
    const values = new Float32Array(to - from);
    for (let feature = 0; feature < dimensions; feature++) {
      const column = this.columns[feature];
      for (let row = from; row < to; row++) values[row - from] = source[row * width + column];
      FORMS[this.features[feature].form](values);
      for (let row = from; row < to; row++) data[row * dimensions + feature] = values[row - from];
    }
  }
}
