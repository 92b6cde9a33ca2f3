import { InputError } from '@newsloom/core';
import { eachImpression, type Outcomes } from './outcomes';

/** Which impressions belong: anything truthy for each one that does. */
export type Slice = ArrayLike<number | boolean>;

/** Slices named like `0`, `1–5` and `51+`. `bounds` are their longest histories. */
export function slicesByHistory(
  lengths: ArrayLike<number>,
  bounds: readonly number[] = [0, 5, 20, 50],
): Record<string, Slice> {
  if (!bounds.every((bound, at) => Number.isInteger(bound) && bound > (bounds[at - 1] ?? -1)))
    throw new InputError(`bounds must be whole numbers that rise from 0 or more, not ${bounds.join(', ')}.`);
  return Object.fromEntries(
    [...bounds, Infinity].map((most, at) => {
      const least = (bounds[at - 1] ?? -1) + 1;
      const name = most === Infinity ? `${least}+` : most === least ? `${most}` : `${least}–${most}`;
      return [name, Uint8Array.from(lengths, (length) => Number(length >= least && length <= most))];
    }),
  );
}

/** The impressions with a click on a candidate that has some trait, such as being new, and those with one that lacks it. */
export function slicesByClick(
  { offsets, labels }: Pick<Outcomes, 'offsets' | 'labels'>,
  hasTrait: ArrayLike<number | boolean>,
): { with: Slice; without: Slice } {
  if (hasTrait.length !== labels.length)
    throw new InputError(`There are ${hasTrait.length} traits for ${labels.length} candidates.`);
  const [without, having] = [false, true].map((wanted) =>
    eachImpression(offsets, (from, to) => {
      for (let at = from; at < to; at++) if (labels[at] && Boolean(hasTrait[at]) === wanted) return 1;
      return 0;
    }),
  );
  return { with: having, without };
}

/** Each impression's value, with NaN outside the slice. */
export function withinSlice(values: ArrayLike<number>, slice: Slice): Float64Array {
  if (slice.length !== values.length)
    throw new InputError(`The slice has ${slice.length} impressions, but there are ${values.length} values.`);
  return Float64Array.from(values).map((value, impression) => (slice[impression] ? value : NaN));
}
