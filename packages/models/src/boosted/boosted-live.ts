import {
  listAt,
  selectImpressions,
  Stage,
  toLists,
  topIndices,
  type Catalogue,
  type Controls,
  type Eligibility,
  type Feedback,
  type Impressions,
  type Requests,
  type TrainingData,
  type Vectors,
} from '@newsloom/core';
import type { z } from 'zod';
import { Activity, type ActivitySnapshot } from '../activity/activity';
import { DelayedFeedback } from '../activity/delayed-feedback';
import { latestOf } from '../live/examples';
import { replay } from '../live/replay';
import { withObservedClicks } from '../live/signals';
import { visitsOf } from '../live/visits';
import { checkTimes, fitted, type Model } from '../model';
import { BoostedRecommender, fitRanker, type BoostedSnapshot, type Rankers } from './boosted';
import type { ContentSignals } from './content-signals';
import { Examples } from './examples';
import { FeatureTable } from './feature-table';
import { featuresOf } from './groups';
import type { boostedLiveOptions } from './options';

/** A pool has this many from each popular order, of the newest, and of the `recent` newest those nearest to the reader's taste. */
const POOL = { popular: 20, newest: 10, nearest: 10, recent: 80 };
/** The trees that choose learn from this many of the latest visits, and stop early by this many. */
const MAX_VISITS = { train: 20_000, validation: 4000 };

/** The candidates for a reader at a time, in training as in the pipeline. */
function poolOf(
  activity: Activity,
  content: ContentSignals,
  time: number,
  history: Int32Array,
  count: number,
  isEligible: Eligibility,
): number[] {
  const recent = activity.newest(time, POOL.recent, isEligible);
  const nearest =
    history.length > 0
      ? topIndices(content.affinities(history, recent), POOL.nearest).map((index) => recent[index])
      : [];
  return [
    ...new Set([
      ...activity.popular(time, Math.max(POOL.popular, count), isEligible),
      ...recent.slice(0, POOL.newest),
      ...nearest,
    ]),
  ];
}

/** The visits with their pools as candidates. */
function withPools(visits: Impressions, activity: Activity, content: ContentSignals): Impressions {
  const { titles } = activity.articles;
  const pools = Array.from(visits.times, (time, visit) => {
    const history = listAt(visits.histories, visit);
    const read = new Set(history);
    const isEligible = (row: number): boolean =>
      !read.has(row) && titles[row] !== '' && activity.appearedAt(row, time) < time;
    const pool = poolOf(activity, content, time, history, 0, isEligible);
    // Where the click could not be reached, there is nothing to learn.
    return listAt(visits.candidates, visit).some((row) => pool.includes(row)) ? pool : [];
  });
  const labels = pools.flatMap((pool, visit) =>
    pool.map((row) => Number(listAt(visits.candidates, visit).includes(row))),
  );
  return { ...visits, candidates: toLists(pools), labels: Uint8Array.from(labels) };
}

/** Adds live signals. One set of trees orders given lists, and another chooses among candidates from the catalogue. */
export class BoostedLiveRecommender extends BoostedRecommender {
  readonly delaySeconds: number;

  constructor(
    content: Model,
    protected override readonly options: z.output<typeof boostedLiveOptions> & { seed: number },
  ) {
    super(content, options);
    this.delaySeconds = options.delaySeconds;
  }

  get activity(): Activity {
    return fitted(this.state).activity;
  }

  override async check(data: TrainingData): Promise<void> {
    checkTimes(data.train);
    await super.check(data);
  }

  observe(feedback: Feedback): void {
    this.activity.observe(feedback);
  }

  retrieve({ times, histories }: Requests, count: number, isEligible: Eligibility): number[] {
    const { activity, signals } = fitted(this.state);
    return poolOf(activity, signals, times[0], listAt(histories, 0), count, isEligible);
  }

  override async snapshot(controls?: Controls): Promise<BoostedSnapshot & { activity: ActivitySnapshot }> {
    return { ...(await super.snapshot(controls)), activity: this.activity.snapshot() };
  }

  override async restore(
    snapshot: BoostedSnapshot & { activity: ActivitySnapshot },
    catalogue: Catalogue,
    controls?: Controls,
  ): Promise<void> {
    await super.restore(snapshot, catalogue, controls);
    this.activity.restore(snapshot.activity);
  }

  protected override newActivity({ articles }: Catalogue): Activity {
    return new Activity(articles, this.options);
  }

  /** Replays the training and validation parts, and takes each list's signals as they stood at its time. */
  protected override async fitRankers(
    signals: ContentSignals,
    { catalogue, train, validation }: TrainingData,
    controls: Controls,
  ): Promise<Rankers> {
    const { options } = this;
    const { seed } = options;
    const activity = this.newActivity(catalogue);
    const logs = [train, validation];
    const logged = logs.map((log) => ({ ...selectImpressions(log, latestOf(log)), feedback: undefined }));
    const visits = [MAX_VISITS.train, MAX_VISITS.validation].map((limit, part) =>
      visitsOf(logs, logs[part], { limit, takesLatest: true }),
    );
    const wanted = [...logged, ...visits];
    const examples = (['ordering', 'choosing'] as const).flatMap((purpose) => {
      const { negatives, without } = options[purpose];
      const table = new FeatureTable(featuresOf(purpose, true, [...options.without, ...without]), signals);
      return logs.map(() => new Examples(table, negatives, seed, controls));
    });
    const stage = new Stage(
      'Signals',
      wanted.reduce((sum, { ids }) => sum + ids.length, 0),
      controls,
    );
    for (const { log, chosen } of replay(
      logs,
      new DelayedFeedback((due) => activity.observe(due), this.delaySeconds),
      wanted,
    )) {
      const some = selectImpressions(log, chosen);
      const lists = visits.includes(log) ? withPools(some, activity, signals) : some;
      await examples[wanted.indexOf(log)].add({ ...lists, ...withObservedClicks(lists, activity) }, activity);
      await stage.advance(chosen.length);
    }
    return {
      ordering: await fitRanker(examples.splice(0, 2), options.ordering, seed, controls),
      choosing: await fitRanker(examples, options.choosing, seed, controls),
    };
  }

  protected override tableOf(
    requests: Requests,
    controls: Controls,
  ): Promise<{ table: Vectors; nearest: Int32Array }> {
    return super.tableOf(withObservedClicks(requests, this.activity), controls);
  }
}
