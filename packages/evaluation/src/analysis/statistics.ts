import { listAt, range } from '@newsloom/core';
import { namedInTraining, type Split } from '@newsloom/datasets';
import {
  holm,
  ReaderBootstrap,
  slicesByClick,
  slicesByHistory,
  withinSlice,
  type Difference,
  type Interval,
  type Slice,
} from '@newsloom/metrics';
import type { Experiment } from '../experiment';
import { REPLAY_METRICS } from '../replay';
import type { Row } from '../rows';
import type { TestedMetric } from '../run';

export const SIGNIFICANCE = 0.05;

export interface Comparison extends Difference {
  model: string;
  other: string;
  metric: TestedMetric;
}

export interface SliceResult extends Interval {
  model: string;
  by: string;
  slice: string;
  impressions: number;
}

/** Clips an interval to [0, 1], which it can exceed with few readers or seeds. */
function bounded({ mean, low, high }: Interval): Interval {
  return { mean, low: Math.max(0, low), high: Math.min(1, high) };
}

function slicesOf(split: Split): Record<string, Record<string, Slice>> {
  const { candidates, labels, histories, ids } = split.test;
  const isKnown = namedInTraining(split);
  const { offsets } = split.catalogue.articles.entities;
  const [known, entities] = [
    (article: number) => isKnown[article],
    (article: number) => offsets[article + 1] - offsets[article],
  ].map((trait) => slicesByClick({ offsets: candidates.offsets, labels }, candidates.values.map(trait)));
  return {
    'History length': slicesByHistory(range(ids.length).map((index) => listAt(histories, index).length)),
    'Clicked article': { 'New since training': known.without, Known: known.with },
    'Clicked title': { 'With entities': entities.with, 'Without entities': entities.without },
  };
}

/** Intervals and tests on one experiment's test part. */
export class Statistics {
  /** The main metric. A log without impressions gets pooled AUC, since an AUC within a reader's few rows says little. */
  readonly lead: 'auc' | 'pooledAuc';
  private readonly bootstrap: ReaderBootstrap;
  private readonly ofVisits?: ReaderBootstrap;
  private readonly values: Map<string, Float64Array[]> = new Map();
  private readonly rows: Row[];
  private readonly split: Split;

  constructor({ rows, context, isReplayed }: Experiment) {
    const { dataset, split } = context;
    this.rows = rows;
    this.split = split;
    this.lead = dataset.candidates === 'grouped' ? 'pooledAuc' : 'auc';
    this.bootstrap = new ReaderBootstrap(split.test.readers);
    if (isReplayed) this.ofVisits = new ReaderBootstrap(context.visits.readers);
  }

  async interval(model: string, metric: TestedMetric = this.lead): Promise<Interval> {
    return bounded(this.bootstrapFor(metric).interval(await this.valuesOf(model, metric)));
  }

  /** One family of paired tests: their p-values are corrected together. */
  async compare(pairs: { model: string; other: string; metric?: TestedMetric }[]): Promise<Comparison[]> {
    const comparisons: Comparison[] = [];
    for (const { model, other, metric = this.lead } of pairs) {
      const difference = this.bootstrapFor(metric).difference(
        await this.valuesOf(model, metric),
        await this.valuesOf(other, metric),
      );
      comparisons.push({ model, other, metric, ...difference });
    }
    const corrected = holm(comparisons.map(({ pValue }) => pValue));
    return comparisons.map((comparison, index) => ({ ...comparison, pValue: corrected[index] }));
  }

  /** Each model's mean AUC in each slice that is not empty. */
  async slices(models: string[]): Promise<SliceResult[]> {
    const results: SliceResult[] = [];
    for (const [by, slices] of Object.entries(slicesOf(this.split))) {
      for (const [slice, members] of Object.entries(slices)) {
        for (const model of models) {
          const runs = (await this.valuesOf(model, 'auc')).map((values) => withinSlice(values, members));
          const impressions = runs[0].filter(Number.isFinite).length;
          if (impressions > 0)
            results.push({ model, by, slice, impressions, ...bounded(this.bootstrap.interval(runs)) });
        }
      }
    }
    return results;
  }

  private bootstrapFor(metric: TestedMetric): ReaderBootstrap {
    return (metric in REPLAY_METRICS && this.ofVisits) || this.bootstrap;
  }

  private async valuesOf(model: string, metric: TestedMetric): Promise<Float64Array[]> {
    const key = `${model} ${metric}`;
    const values = this.values.get(key) ?? [];
    const row = this.rows.find(({ name }) => name === model);
    for (const { seed } of row?.runs.slice(values.length) ?? []) {
      const byImpression = (await row?.load(seed))?.byImpression[metric];
      values.push(byImpression ?? new Float64Array(this.split.test.ids.length).fill(NaN));
    }
    this.values.set(key, values);
    return values;
  }
}
