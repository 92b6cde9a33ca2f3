import type { Lists } from '@newsloom/core';
import type { Reading } from './reading';

/** Each impression holds a copy of its history, so in a very large log they are cut to the first of these that fits. */
const LENGTHS = [Infinity, 1000, 200, 50];
const MAX_CLICKS = 2 ** 27;

/** For each impression, the latest of `clicks[starts[i] … ends[i])`. */
export function copyHistories(
  clicks: Int32Array,
  starts: Int32Array,
  ends: Int32Array,
  reading: Reading,
): Lists {
  const totalAt = (length: number): number =>
    ends.reduce((sum, end, at) => sum + Math.min(length, end - starts[at]), 0);
  const length = LENGTHS.find((most) => totalAt(most) <= MAX_CLICKS) ?? LENGTHS[LENGTHS.length - 1];
  reading.noteCount(
    ends.filter((end, at) => end - starts[at] > length).length,
    `Histories that are cut to their latest ${length} clicks`,
  );
  const [offsets, values] = [new Int32Array(ends.length + 1), new Int32Array(totalAt(length))];
  ends.forEach((end, at) => {
    const own = clicks.subarray(Math.max(starts[at], end - length), end);
    values.set(own, offsets[at]);
    offsets[at + 1] = offsets[at] + own.length;
  });
  return { offsets, values };
}
