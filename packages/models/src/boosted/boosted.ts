import { BoostedTrees, type BoostedTreesSnapshot } from '@newsloom/boosted-trees';
import {
  InputError,
  range,
  rowOf,
  selectImpressions,
  selectRequests,
  Stage,
  type Catalogue,
  type Controls,
  type FitReport,
  type Recommender,
  type Requests,
  type Topics,
  type TrainingData,
  type Vectors,
} from '@newsloom/core';
import type { z } from 'zod';
import { Activity } from '../activity/activity';
import { latestOf } from '../live/examples';
import { fitted, type Evidence, type Model } from '../model';
import { ContentSignals, type ContentSnapshot } from './content-signals';
import { Examples } from './examples';
import { FeatureTable } from './feature-table';
import { featuresOf, type Feature, type Purpose } from './groups';
import type { boostedOptions, RankerOptions } from './options';

/** Training ends after this many trees without a gain on the validation part. */
const PATIENCE = 40;
/** A small validation part often peaks by chance at the first few trees. */
const MIN_TREES = 100;
/** In a small log, a leaf needs only this share of the rows. */
const MAX_LEAF_SHARE = 0.02;
const REQUESTS_PER_BATCH = 256;

/** Trees, and what computes their inputs. */
export interface Ranker {
  table: FeatureTable;
  trees: BoostedTrees;
}

export type Rankers = Partial<Record<Purpose, Ranker>>;

export interface BoostedSnapshot {
  content: never;
  signals: ContentSnapshot;
  rankers: Partial<Record<Purpose, { features: Feature[]; trees: BoostedTreesSnapshot }>>;
}

interface Fitted {
  signals: ContentSignals;
  activity: Activity;
  rankers: Rankers;
}

/** Undefined where there is nothing to learn from. */
export async function fitRanker(
  [learning, validating]: Examples[],
  given: RankerOptions,
  seed: number,
  controls: Controls,
): Promise<Ranker | undefined> {
  const [data, validation] = [await learning.build(), await validating.build()];
  if (!data) return undefined;
  const minLeafRows = Math.min(given.minLeafRows, Math.ceil(MAX_LEAF_SHARE * data.labels.length));
  const options = {
    ...given,
    negatives: undefined,
    without: undefined,
    minLeafRows,
    l2: (given.l2 * minLeafRows) / given.minLeafRows,
  };
  const trees = await BoostedTrees.fit(data, {
    ...options,
    ...controls,
    objective: 'lambdarank',
    validation,
    patience: PATIENCE,
    minTrees: MIN_TREES,
    seed,
  });
  return { table: learning.table, trees };
}

/** Boosted trees over named signals, around a content model. It uses nothing from after training. */
export class BoostedRecommender implements Recommender {
  protected state?: Fitted;

  constructor(
    readonly content: Model,
    protected readonly options: z.output<typeof boostedOptions> & { seed: number },
  ) {
    if (content.live) throw new InputError('content must be a model that is not live itself.');
  }

  get topics(): Topics | undefined {
    return this.content.traits.topics;
  }

  check(data: TrainingData): Promise<void> {
    return this.content.check(data);
  }

  async fit(data: TrainingData, controls: Controls = {}): Promise<FitReport> {
    await this.check(data);
    const { featureSeconds, fitSeconds, notes } = await this.content.fit(data, controls);
    const began = performance.now();
    const signals = await ContentSignals.fit(this.content, data, controls);
    const { ordering, choosing } = await this.fitRankers(signals, data, controls);
    if (!ordering)
      throw new InputError(
        'No training impression has both a click and a non-click, so there is nothing to learn from.',
      );
    this.state = { signals, activity: this.newActivity(data.catalogue), rankers: { ordering, choosing } };
    const trees = { orderingTrees: ordering.trees.treeCount, choosingTrees: choosing?.trees.treeCount };
    return {
      featureSeconds,
      fitSeconds: fitSeconds + (performance.now() - began) / 1000,
      notes,
      fitted: trees,
    };
  }

  async score(requests: Requests, controls: Controls = {}): Promise<Float32Array> {
    const scores = new Float32Array(requests.candidates.values.length);
    const count = requests.readers.length;
    for (let first = 0; first < count; first += REQUESTS_PER_BATCH) {
      const some =
        count > REQUESTS_PER_BATCH
          ? selectRequests(requests, range(count).subarray(first, first + REQUESTS_PER_BATCH))
          : requests;
      if (some.candidates.values.length === 0) continue;
      const { table } = await this.tableOf(
        { ...some, isRetrieved: requests.isRetrieved },
        { threads: controls.threads, signal: controls.signal },
      );
      scores.set(this.rankerFor(requests).trees.predict(table, controls), requests.candidates.offsets[first]);
    }
    return scores;
  }

  async evidence(request: Requests, controls: Controls): Promise<Evidence[]> {
    const { table, nearest } = await this.tableOf(request, controls);
    const ranker = this.rankerFor(request);
    const byFeature = ranker.trees.contributions(table);
    return Array.from(nearest, (nearestClick, row) => {
      const contributions: Record<string, number> = {};
      ranker.table.features.forEach(
        ({ group }, column) =>
          (contributions[group] = (contributions[group] ?? 0) + rowOf(byFeature, row)[column]),
      );
      return { contributions, nearestClick };
    });
  }

  async snapshot(controls?: Controls): Promise<BoostedSnapshot> {
    const { signals, rankers } = fitted(this.state);
    const [ordering, choosing] = [rankers.ordering, rankers.choosing].map(
      (ranker) => ranker && { features: ranker.table.features, trees: ranker.trees.snapshot() },
    );
    return {
      content: await this.content.snapshot(controls),
      signals: signals.snapshot,
      rankers: { ordering, choosing },
    };
  }

  async restore(snapshot: BoostedSnapshot, catalogue: Catalogue, controls?: Controls): Promise<void> {
    await this.content.restore(snapshot.content, catalogue, controls);
    const signals = new ContentSignals(this.content, catalogue.articles, snapshot.signals);
    const [ordering, choosing] = [snapshot.rankers.ordering, snapshot.rankers.choosing].map(
      (ranker) =>
        ranker && {
          table: new FeatureTable(ranker.features, signals),
          trees: BoostedTrees.restore(ranker.trees),
        },
    );
    this.state = { signals, activity: this.newActivity(catalogue), rankers: { ordering, choosing } };
  }

  async update(catalogue: Catalogue, rows: Int32Array, controls: Controls = {}): Promise<void> {
    const { signals, activity } = fitted(this.state);
    await this.content.update(catalogue, rows, controls);
    await signals.update(catalogue.articles, rows, controls);
    activity.update(catalogue.articles, rows);
  }

  forget(reader: number): void {
    fitted(this.state).activity.forget(reader);
    this.content.forget(reader);
  }

  dispose(): void {
    this.content.dispose();
    this.state = undefined;
  }

  /** This model's stays empty. */
  protected newActivity({ articles }: Catalogue): Activity {
    return new Activity(articles);
  }

  protected async fitRankers(
    signals: ContentSignals,
    data: TrainingData,
    controls: Controls,
  ): Promise<Rankers> {
    const { ordering, without, seed } = this.options;
    const table = new FeatureTable(featuresOf('ordering', false, [...without, ...ordering.without]), signals);
    const activity = this.newActivity(data.catalogue);
    const examples = await Array.fromAsync([data.train, data.validation], async (log) => {
      const [chosen, found] = [latestOf(log), new Examples(table, ordering.negatives, seed, controls)];
      const stage = new Stage('Signals', chosen.length, controls);
      for (let first = 0; first < chosen.length; first += REQUESTS_PER_BATCH) {
        await found.add(
          {
            ...selectImpressions(log, chosen.subarray(first, first + REQUESTS_PER_BATCH)),
            feedback: undefined,
          },
          activity,
        );
        await stage.advance(REQUESTS_PER_BATCH);
      }
      return found;
    });
    return { ordering: await fitRanker(examples, ordering, seed, controls) };
  }

  protected tableOf(
    requests: Requests,
    controls: Controls,
  ): Promise<{ table: Vectors; nearest: Int32Array }> {
    const { table } = this.rankerFor(requests);
    return table.finish(table.start(requests, fitted(this.state).activity), requests, controls);
  }

  private rankerFor({ isRetrieved }: Requests): Ranker {
    const { ordering, choosing } = fitted(this.state).rankers;
    return (isRetrieved && choosing) || fitted(ordering);
  }
}
