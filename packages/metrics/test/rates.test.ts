import { expect, test } from 'vitest';
import { clickRate, clickRateDifference } from '../src';

test('a click rate and its interval, worked by hand', () => {
  // The rate is 12 / 60. The residuals are 1, -1 and 0, so the variance is 3/2 · 2 / 60². Student's t for 2 degrees is 4.3027.
  const reach = 4.3027 * Math.sqrt(3 / 3600);
  expect(clickRate({ clicks: [3, 3, 6], shown: [10, 20, 30] })).toEqual({
    mean: 0.2,
    low: expect.closeTo(0.2 - reach, 4),
    high: expect.closeTo(0.2 + reach, 4),
  });
  expect(clickRate({ clicks: [1], shown: [4] })).toEqual({ mean: 0.25, low: NaN, high: NaN });
});

test("with one article shown to each reader, the difference is Welch's test", () => {
  // Both variances of the mean are 1/3, so t = 3 / √(2/3) = 3.674 on 4 degrees of freedom.
  const shown = [1, 1, 1];
  expect(clickRateDifference({ clicks: [4, 5, 6], shown }, { clicks: [1, 2, 3], shown })).toMatchObject({
    mean: 3,
    low: expect.closeTo(3 - 2.7764 * Math.sqrt(2 / 3), 3),
    pValue: expect.closeTo(0.0213, 4),
  });
});
