// Rows that say the same thing twice.
import { Kind, type Events } from './kinds';

/** A page view belongs to a click on its article from this long before it, to this long after. */
const CLICK_SPAN = { before: 3_600_000, after: 60_000 };

/** Marks each showing or click that an earlier row has in every field as `Other`, and counts them. */
export function dropRepeats({ readers, articles, times, kinds, impressions }: Events): number {
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * times.length + 1))).fill(-1);
  let count = 0;
  for (let row = 0; row < times.length; row++) {
    if (kinds[row] === Kind.History || kinds[row] === Kind.Reaction || kinds[row] === Kind.Other) continue;
    const mixed =
      Math.imul(readers[row], 0x21f0aaad) +
      Math.imul(articles[row], 0x735a2d97) +
      Math.imul(impressions[row], 0x01000193) +
      (times[row] | 0);
    let slot = Math.imul(mixed ^ (mixed >>> 15), 0x9e3779b9) >>> (Math.clz32(slots.length) + 1);
    for (let other; (other = slots[slot]) >= 0; slot = (slot + 1) & (slots.length - 1))
      if (
        articles[other] === articles[row] &&
        readers[other] === readers[row] &&
        times[other] === times[row] &&
        kinds[other] === kinds[row] &&
        impressions[other] === impressions[row]
      )
        break;
    if (slots[slot] < 0) slots[slot] = row;
    else [kinds[row], count] = [Kind.Other, count + 1];
  }
  return count;
}

/** Turns each page view into a click, or into `Other` where a click led to it. Counts the latter. */
export function settleViews({ readers, articles, times, kinds }: Events): number {
  if (!kinds.includes(Kind.View)) return 0;
  const keyOf = (row: number): string => `${readers[row]} ${articles[row]}`;
  const clicks = Map.groupBy(
    kinds.keys().filter((row) => kinds[row] === Kind.Click),
    keyOf,
  );
  let count = 0;
  kinds.forEach((kind, row) => {
    if (kind !== Kind.View) return;
    const isLedTo =
      clicks.size > 0 &&
      clicks
        .get(keyOf(row))
        ?.some(
          (click) =>
            times[click] >= times[row] - CLICK_SPAN.before && times[click] <= times[row] + CLICK_SPAN.after,
        );
    kinds[row] = isLedTo ? Kind.Other : Kind.Click;
    if (isLedTo) count++;
  });
  return count;
}
