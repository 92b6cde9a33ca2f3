// Click rates of separate groups of readers, as in an A/B test.
import { InputError } from '@newsloom/core';
import jStat from 'jstat';
import type { Difference, Interval } from './bootstrap';

/** For each reader of a group. */
export interface ReaderCounts {
  clicks: readonly number[];
  shown: readonly number[];
}

/** By the delta method: var(Σc / Σn) = m / (m − 1) · Σ(c − rate · n)² / (Σn)², over m readers. */
function ratioOf({ clicks, shown }: ReaderCounts): { rate: number; variance: number; freedom: number } {
  if (clicks.length !== shown.length)
    throw new InputError(`There are ${clicks.length} counts of clicks for ${shown.length} readers.`);
  const [total, freedom] = [jStat.sum([...shown]), shown.length - 1];
  const rate = jStat.sum([...clicks]) / total;
  const squares = jStat.sum(clicks.map((count, reader) => (count - rate * shown[reader]) ** 2));
  return { rate, variance: freedom > 0 ? ((1 + 1 / freedom) * squares) / total ** 2 : NaN, freedom };
}

function around(mean: number, variance: number, freedom: number): Interval {
  const reach =
    variance > 0 ? jStat.studentt.inv(0.975, Math.min(freedom, 10_000)) * Math.sqrt(variance) : NaN;
  return { mean, low: mean - reach, high: mean + reach };
}

/** All clicks over all that was shown, with a 95% interval by reader. The bounds are NaN where the readers do not differ. */
export function clickRate(counts: ReaderCounts): Interval {
  const { rate, variance, freedom } = ratioOf(counts);
  const { mean, low, high } = around(rate, variance, freedom);
  return { mean, low: Math.max(0, low), high };
}

/** One group's click rate less another's, by Welch's test. */
export function clickRateDifference(counts: ReaderCounts, others: ReaderCounts): Difference {
  const [left, right] = [counts, others].map(ratioOf);
  const [mean, variance] = [left.rate - right.rate, left.variance + right.variance];
  const freedom = Math.min(
    10_000,
    variance ** 2 / (left.variance ** 2 / left.freedom + right.variance ** 2 / right.freedom),
  );
  const pValue = variance > 0 ? 2 * jStat.studentt.cdf(-Math.abs(mean) / Math.sqrt(variance), freedom) : NaN;
  return { ...around(mean, variance, freedom), pValue };
}
