import {
  outcomesOf,
  owners,
  type Feedback,
  type FitReport,
  type Recommender,
  type Requests,
  type TrainingData,
} from '@newsloom/core';
import { meanAuc } from '@newsloom/metrics';
import { z } from 'zod';
import { Activity } from '../activity/activity';
import { HALF_LIVES, HOUR, logLift, type CountsSnapshot } from '../activity/click-counts';
import { delayOption, DelayedFeedback } from '../activity/delayed-feedback';
import { checkTimes } from '../model';
import { placeScores, replay } from './replay';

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
  activity: Activity = new Activity();
  private formula: Formula = { scale: HALF_LIVES.length - 1, prior: 4, power: 1 };

  constructor({ delaySeconds }: z.output<typeof trendingOptions>) {
    this.delaySeconds = delaySeconds;
  }

  /** The formula is chosen on the validation part. The counts start empty, and `observe` fills them. */
  async fit({ train, validation }: TrainingData): Promise<FitReport> {
    const began = performance.now();
    checkTimes(train);
    this.activity = new Activity(this.delaySeconds);
    const feedback = new DelayedFeedback((due) => this.observe(due), this.delaySeconds);
    const scores = FORMULAS.map(() => new Float32Array(validation.labels.length));
    for (const moment of replay([train, validation], feedback, [validation]))
      FORMULAS.forEach((formula, index) =>
        placeScores(moment, this.scoreBy(formula, moment.requests), scores[index]),
      );
    const aucs = scores.map((tried) => meanAuc(outcomesOf(validation, tried)));
    this.formula = FORMULAS[aucs.indexOf(Math.max(...aucs))] ?? this.formula;
    this.activity = new Activity(this.delaySeconds);
    const { scale, ...rest } = this.formula;
    const fitted = { halfLifeHours: HALF_LIVES[scale] / HOUR, ...rest };
    return { featureSeconds: 0, fitSeconds: (performance.now() - began) / 1000, notes: [], fitted };
  }

  observe(feedback: Feedback): void {
    this.activity.observe(feedback);
  }

  async score(requests: Requests): Promise<Float32Array> {
    return this.scoreBy(this.formula, requests);
  }

  snapshot(): { formula: Formula; counts: CountsSnapshot } {
    return { formula: this.formula, counts: this.activity.snapshot().counts };
  }

  restore({ formula, counts }: ReturnType<this['snapshot']>): void {
    this.formula = formula;
    this.activity = new Activity(this.delaySeconds).restore({ counts });
  }

  update(): void {}

  scoreAt(article: number, time: number, { scale, prior, power }: Formula = this.formula): number {
    const { counts } = this.activity.at(time);
    // While no feedback comes, the ranking stands instead of decaying into a tie.
    return Math.fround(logLift(counts.at(article, Math.min(time, counts.latest)), scale, prior, power));
  }

  private scoreBy(formula: Formula, { times, candidates: { offsets, values } }: Requests): Float32Array {
    const requestOf = owners(offsets);
    return new Float32Array(values.length).map((_, entry) =>
      this.scoreAt(values[entry], times[requestOf[entry]], formula),
    );
  }
}
