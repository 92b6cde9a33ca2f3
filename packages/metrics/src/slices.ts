import { InputError } from '@newsloom/core';
import { eachImpression, type Outcomes } from './outcomes';

/** Which impressions belong: anything truthy for each one that does. */
export type Slice = ArrayLike<number | boolean>;

/** Slices named like `0`, `1–5` and `51+`. `bounds` are their longest histories. */
export function slicesByHistory(
  lengths: ArrayLike<number>,
  bounds: readonly number[] = [0, 5, 20, 50],
): Record<string, Slice> {
  if (!bounds.every((bound, index) => Number.isInteger(bound) && bound > (bounds[index - 1] ?? -1)))
    throw new InputError(`bounds must be whole numbers that rise from 0 or more, not ${bounds.join(', ')}.`);
  return Object.fromEntries(
    [...bounds, Infinity].map((max, index) => {
      const min = (bounds[index - 1] ?? -1) + 1;
      const name = max === Infinity ? `${min}+` : max === min ? `${max}` : `${min}–${max}`;
      return [name, Uint8Array.from(lengths, (length) => Number(length >= min && length <= max))];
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
      for (let index = from; index < to; index++)
        if (labels[index] && Boolean(hasTrait[index]) === wanted) return 1;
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
