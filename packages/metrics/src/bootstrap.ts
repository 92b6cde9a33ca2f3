import { checkNumber, IdIndex, InputError, parseOptions, Random, range } from '@newsloom/core';
import jStat from 'jstat';
import { z } from 'zod';
import { seedOptions } from './options';
import { meanOfDefined } from './outcomes';

/** A metric's value in each impression, NaN where it has none; or a list of those, one for each seed. */
export type Values = ArrayLike<number> | readonly ArrayLike<number>[];

/** The bounds are NaN with fewer than two readers. */
export interface Interval {
  mean: number;
  low: number;
  high: number;
}

export interface Difference extends Interval {
  /** Two-sided, and not yet corrected for other comparisons. */
  pValue: number;
}

const bootstrapOptions = seedOptions.extend({
  /** The confidence level of the intervals. */
  level: z.number().min(0.5).max(0.9999).default(0.95),
  resamples: z.int().min(100).max(100_000).default(2000),
});

export type BootstrapOptions = z.input<typeof bootstrapOptions>;

/** More readers are drawn in this many random groups, which gives the same spread in bounded time. */
const MAX_GROUPS = 2000;
/** Beyond this, Student's t is the normal distribution. */
const MAX_DEGREES_OF_FREEDOM = 10_000;

/** A source of noise in a mean. */
interface VarianceComponent {
  variance: number;
  freedom: number;
}

function seedVariance(means: number[]): VarianceComponent[] {
  const count = means.length;
  return count > 1 ? [{ variance: jStat.variance(means, true) / count, freedom: count - 1 }] : [];
}

/** Intervals and paired tests that resample whole readers, since one reader's impressions are alike. */
export class ReaderBootstrap {
  private readonly groupOf: Int32Array;
  private readonly groups: number;
  /** [resamples, groups]. All calls share them. */
  private readonly draws: Uint16Array;
  private readonly resamples: number;
  private readonly level: number;

  /** `readers` has each impression's reader. */
  constructor(readers: ArrayLike<number | string>, options: BootstrapOptions = {}) {
    const { level, resamples, seed } = parseOptions('', bootstrapOptions, options);
    this.level = level;
    this.resamples = resamples;
    const random = new Random(seed);
    const index = new IdIndex<number | string>();
    const numbers = Int32Array.from(Array.from(readers, (reader) => index.add(reader)));
    const places = random.shuffle(range(index.size));
    this.groups = Math.min(MAX_GROUPS, index.size);
    this.groupOf = numbers.map((reader) => places[reader] % this.groups);
    this.draws = new Uint16Array(resamples * this.groups);
    for (let index = 0; index < this.draws.length; index++) this.draws[index] = random.below(this.groups);
  }

  /** The mean over impressions and seeds. The interval covers the noise of both. */
  interval(values: Values): Interval {
    const runs = this.runsOf(values);
    const { mean, low, high } = this.estimate(averageOf(runs), seedVariance(runs.map(meanOfDefined)));
    return { mean, low, high };
  }

  /** `values` less `others`, on the impressions where both are defined. Equally many seeds are paired in order. */
  difference(values: Values, others: Values): Difference {
    const sides = [this.runsOf(values), this.runsOf(others)];
    const [averages, other] = sides.map(averageOf);
    const gaps = averages.map((value, index) => value - other[index]);
    const [left, right] = sides.map((runs) =>
      runs.map((run) => meanOfDefined(gaps.map((gap, index) => (Number.isNaN(gap) ? NaN : run[index])))),
    );
    return this.estimate(
      gaps,
      left.length === right.length
        ? seedVariance(left.map((mean, seed) => mean - right[seed]))
        : [left, right].flatMap(seedVariance),
    );
  }

  private runsOf(values: Values): ArrayLike<number>[] {
    const runs = (typeof values[0] === 'object' ? values : [values]) as ArrayLike<number>[];
    const odd = runs.find(({ length }) => length !== this.groupOf.length);
    if (odd) throw new InputError(`There are ${odd.length} values for ${this.groupOf.length} impressions.`);
    return runs;
  }

  /** The resampled means in rising order, and how many groups have a value. */
  private resample(values: Float64Array): { means: Float64Array; filled: number } {
    const { groups, draws, groupOf } = this;
    const [sums, counts] = [new Float64Array(groups), new Int32Array(groups)];
    values.forEach((value, impression) => {
      if (Number.isNaN(value)) return;
      sums[groupOf[impression]] += value;
      counts[groupOf[impression]]++;
    });
    const means = new Float64Array(this.resamples).map((_, resample) => {
      let [sum, count] = [0, 0];
      for (let index = resample * groups, end = index + groups; index < end; index++) {
        sum += sums[draws[index]];
        count += counts[draws[index]];
      }
      return sum / count;
    });
    return { means: means.filter(Number.isFinite).sort(), filled: counts.filter(Boolean).length };
  }

  /** A percentile interval, stretched to Student's t on the variance of readers and seeds together. */
  private estimate(values: Float64Array, ofSeeds: VarianceComponent[]): Difference {
    const mean = meanOfDefined(values);
    const { means, filled } = this.resample(values);
    if (filled < 2) return { mean, low: NaN, high: NaN, pValue: NaN };
    const spread = jStat.stdev([...means]);
    const noises = [{ variance: (spread ** 2 * filled) / (filled - 1), freedom: filled - 1 }, ...ofSeeds];
    const error = Math.sqrt(jStat.sum(noises.map(({ variance }) => variance)));
    // Anything smaller is rounding error.
    const isNegligible = (size: number): boolean => size <= 1e-12 * Math.abs(mean);
    if (isNegligible(error)) return { mean, low: mean, high: mean, pValue: Number(mean === 0) };
    // Welch and Satterthwaite's degrees of freedom.
    const freedom = Math.min(
      MAX_DEGREES_OF_FREEDOM,
      error ** 4 / jStat.sum(noises.map((noise) => noise.variance ** 2 / noise.freedom)),
    );
    const tail = (1 - this.level) / 2;
    const [low, high] = [tail, 1 - tail].map((share) => {
      const percentile = means[Math.round(share * (means.length - 1))];
      const skew = isNegligible(spread) ? 1 : (percentile - mean) / (jStat.normal.inv(share, 0, 1) * spread);
      return mean + skew * jStat.studentt.inv(share, freedom) * error;
    });
    return { mean, low, high, pValue: 2 * jStat.studentt.cdf(-Math.abs(mean) / error, freedom) };
  }
}

function averageOf(runs: ArrayLike<number>[]): Float64Array {
  const sums = new Float64Array(runs[0].length);
  for (const run of runs) for (let index = 0; index < sums.length; index++) sums[index] += run[index];
  return sums.map((sum) => sum / runs.length);
}

/** Holm's correction: if each is judged against 0.05, the chance of any false finding is at most 0.05. NaN stays NaN. */
export function holm(pValues: readonly number[]): number[] {
  const order = [...pValues.keys()]
    .filter((index) => !Number.isNaN(pValues[index]))
    .sort((left, right) => pValues[left] - pValues[right]);
  const corrected = [...pValues];
  let highest = 0;
  order.forEach((index, place) => {
    highest = Math.max(highest, (order.length - place) * checkNumber('A p-value', pValues[index], 0, 1));
    corrected[index] = Math.min(1, highest);
  });
  return corrected;
}
