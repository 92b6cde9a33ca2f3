import {
  listCount,
  outcomesOf,
  type Feedback,
  type FitReport,
  type Recommender,
  type Requests,
  type TrainingData,
} from '@newsloom/core';
import { meanAuc } from '@newsloom/metrics';
import { z } from 'zod';
import { ClickCounts, HALF_LIVES, HOUR, logLift, type CountsSnapshot } from './click-counts';
import { delayOption, DelayedFeedback } from './delayed-feedback';
import { checkTimes, placeScores, replay } from './replay';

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
  counts: ClickCounts = new ClickCounts();
  private formula: Formula = { scale: HALF_LIVES.length - 1, prior: 4, power: 1 };

  constructor({ delaySeconds }: z.output<typeof trendingOptions>) {
    this.delaySeconds = delaySeconds;
  }

  /** The formula is chosen on the validation part. The counts start empty, and `observe` fills them. */
  async fit({ train, validation }: TrainingData): Promise<FitReport> {
    const began = performance.now();
    checkTimes(train);
    this.counts = new ClickCounts();
    const scores = FORMULAS.map(() => new Float32Array(validation.labels.length));
    for (const moment of replay([train, validation], new DelayedFeedback(this), [validation]))
      this.scoresBy(FORMULAS, moment.requests).forEach((own, at) => placeScores(moment, own, scores[at]));
    const aucs = scores.map((own) => meanAuc(outcomesOf(validation, own)));
    this.formula = FORMULAS[aucs.indexOf(Math.max(...aucs))] ?? this.formula;
    this.counts = new ClickCounts();
    const { scale, ...rest } = this.formula;
    const fitted = { halfLifeHours: HALF_LIVES[scale] / HOUR, ...rest };
    return { featureSeconds: 0, fitSeconds: (performance.now() - began) / 1000, notes: [], fitted };
  }

  observe(feedback: Feedback): void {
    this.counts.add(feedback);
  }

  async score(requests: Requests): Promise<Float32Array> {
    return this.scoresBy([this.formula], requests)[0];
  }

  snapshot(): { formula: Formula; counts: CountsSnapshot } {
    return { formula: this.formula, counts: this.counts.snapshot() };
  }

  restore({ formula, counts }: ReturnType<this['snapshot']>): void {
    this.formula = formula;
    this.counts.restore(counts);
  }

  update(): void {}

  private scoresBy(formulas: Formula[], { times, candidates }: Requests): Float32Array[] {
    const { offsets, values } = candidates;
    const scores = formulas.map(() => new Float32Array(values.length));
    for (let request = 0; request < listCount(candidates); request++) {
      // While no feedback comes, the ranking stands instead of fading into a tie.
      const time = Math.min(times[request], this.counts.latest);
      for (let at = offsets[request]; at < offsets[request + 1]; at++) {
        const record = this.counts.at(values[at], time);
        formulas.forEach(
          ({ scale, prior, power }, formula) => (scores[formula][at] = logLift(record, scale, prior, power)),
        );
      }
    }
    return scores;
  }
}
