import {
  listAt,
  outcomesOf,
  owners,
  type Catalogue,
  type Eligibility,
  type Feedback,
  type FitReport,
  type Recommender,
  type Requests,
  type TrainingData,
} from '@newsloom/core';
import { meanAuc } from '@newsloom/metrics';
import { z } from 'zod';
import { Activity } from '../activity/activity';
import { BY_CLICKS, HALF_LIVES, HOUR, logLift, type CountsSnapshot } from '../activity/click-counts';
import { delayOption, DelayedFeedback } from '../activity/delayed-feedback';
import { checkTimes, fitted } from '../model';
import { placeScores, replay } from './replay';
import { visitsOf } from './visits';

export const trendingOptions = z.strictObject({ delaySeconds: delayOption });

/** The arguments of `logLift`. */
interface Formula {
  scale: number;
  prior: number;
  power: number;
}

const FORMULAS: Formula[] = HALF_LIVES.flatMap((_, scale) =>
  [1, 0.5, 0].flatMap((power) => (power > 0 ? [1, 4] : [1]).map((prior) => ({ scale, prior, power }))),
);

/** What is being clicked now, beyond what its exposure would bring by chance. */
export class TrendingRecommender implements Recommender {
  readonly ignoresHistory: boolean = true;
  readonly delaySeconds: number;
  protected formula: Formula = { scale: HALF_LIVES.length - 1, prior: 4, power: 1 };
  private current?: Activity;

  constructor({ delaySeconds }: z.output<typeof trendingOptions>) {
    this.delaySeconds = delaySeconds;
  }

  get activity(): Activity {
    return fitted(this.current);
  }

  /** To share another model's. */
  set activity(activity: Activity) {
    this.current = activity;
  }

  /** The formula is chosen on the validation part. The counts start empty, and `observe` fills them. */
  async fit(data: TrainingData): Promise<FitReport> {
    const began = performance.now();
    checkTimes(data.train);
    this.reset(data.catalogue);
    this.formula = this.chooseFormula(
      data,
      new DelayedFeedback((due) => this.observe(due), this.delaySeconds),
    );
    this.reset(data.catalogue);
    const { scale, ...rest } = this.formula;
    const chosen = { halfLifeHours: HALF_LIVES[scale] / HOUR, ...rest };
    return { featureSeconds: 0, fitSeconds: (performance.now() - began) / 1000, notes: [], fitted: chosen };
  }

  observe(feedback: Feedback): void {
    this.activity.observe(feedback);
  }

  async score(requests: Requests): Promise<Float32Array> {
    return this.scoreBy(this.formula, requests);
  }

  scoreAt(article: number, time: number, { scale, prior, power }: Formula = this.formula): number {
    const { counts } = this.activity.at(time);
    // While no feedback comes, the ranking stands instead of decaying into a tie.
    return Math.fround(logLift(counts.at(article, Math.min(time, counts.latest)), scale, prior, power));
  }

  snapshot(): { formula: Formula; counts: CountsSnapshot } {
    return { formula: this.formula, counts: this.activity.at(-Infinity).counts.snapshot() };
  }

  restore({ formula, counts }: ReturnType<this['snapshot']>, catalogue: Catalogue): void {
    this.formula = formula;
    this.reset(catalogue).restore({ counts });
  }

  update({ articles }: Catalogue, rows: Int32Array): void {
    this.activity.update(articles, rows);
  }

  /** The one with the best AUC. */
  protected chooseFormula({ train, validation }: TrainingData, feedback: DelayedFeedback): Formula {
    const scores = FORMULAS.map(() => new Float32Array(validation.labels.length));
    for (const moment of replay([train, validation], feedback, [validation]))
      FORMULAS.forEach((formula, index) =>
        placeScores(moment, this.scoreBy(formula, moment.requests), scores[index]),
      );
    const aucs = scores.map((tried) => meanAuc(outcomesOf(validation, tried)));
    return FORMULAS[aucs.indexOf(Math.max(...aucs))] ?? this.formula;
  }

  private reset({ articles }: Catalogue): Activity {
    return (this.current = new Activity(articles, { delaySeconds: this.delaySeconds, countsOnly: true }));
  }

  private scoreBy(formula: Formula, { times, candidates: { offsets, values } }: Requests): Float32Array {
    const requestOf = owners(offsets);
    return new Float32Array(values.length).map((_, entry) =>
      this.scoreAt(values[entry], times[requestOf[entry]], formula),
    );
  }
}

/** The half-life is chosen on this many validation visits, by lists of this length. */
const TRIAL = { visits: 3000, length: 10 };

/** The simplest rule: decayed clicks. */
export class MostClickedRecommender extends TrendingRecommender {
  retrieve(
    { times }: Pick<Requests, 'times'>,
    count: number,
    isEligible: Eligibility,
    scale: number = this.formula.scale,
  ): number[] {
    return this.activity
      .at(times[0])
      .counts.leaders(BY_CLICKS[scale], this.activity.articles.ids, count, isEligible);
  }

  /** The half-life with the best hit rate, and of equal ones the longest. */
  protected override chooseFormula({ train, validation }: TrainingData, feedback: DelayedFeedback): Formula {
    const visits = visitsOf([train, validation], validation, { limit: TRIAL.visits });
    const hits = HALF_LIVES.map(() => 0);
    for (const { requests } of replay([train, validation], feedback, [visits]))
      requests.times.forEach((time, visit) => {
        const [read, clicked] = [
          new Set(listAt(requests.histories, visit)),
          listAt(requests.candidates, visit),
        ];
        for (const scale of hits.keys()) {
          const list = this.retrieve(
            { times: Float64Array.of(time) },
            TRIAL.length,
            (row) => !read.has(row),
            scale,
          );
          hits[scale] += Number(list.some((row) => clicked.includes(row)));
        }
      });
    return { scale: hits.lastIndexOf(Math.max(...hits)), prior: 1, power: 0 };
  }
}
