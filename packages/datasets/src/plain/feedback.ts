import { IntBuffer, ListsBuilder, listAt, range, take, type FeedbackLog } from '@newsloom/core';
import { Kind, type Events } from './kinds';
import type { Slates } from './slates';

/**
 * The `shown` impressions at their times, and every click at its own. A click at the very time of its impression is
 * part of that impression's feedback. `slateOfRow` gives each row's place among `shown`, or -1.
 */
export function feedbackFrom(
  { readers, articles, times, kinds }: Events,
  shown: Pick<Slates, 'firstRows' | 'candidates'>,
  slateOfRow: Int32Array,
): FeedbackLog {
  const atOnce = new Map<number, Set<number>>();
  const apart = new IntBuffer();
  for (const row of range(times.length)) {
    if (kinds[row] !== Kind.Click) continue;
    const slate = slateOfRow[row];
    if (times[row] !== times[shown.firstRows[slate]]) apart.push(row);
    else atOnce.getOrInsertComputed(slate, () => new Set()).add(articles[row]);
  }
  const [shownLists, clickedLists, rows] = [new ListsBuilder(), new ListsBuilder(), new IntBuffer()];
  shown.firstRows.forEach((row, slate) => {
    const candidates = listAt(shown.candidates, slate);
    rows.push(row);
    shownLists.addList(candidates);
    clickedLists.addList(candidates.filter((article) => atOnce.get(slate)?.has(article)));
  });
  for (const row of apart.toArray()) {
    rows.push(row);
    shownLists.endList();
    clickedLists.addList([articles[row]]);
  }
  const order = rows.toArray();
  return {
    readers: take(readers, order),
    times: Float64Array.from(order, (row) => times[row]),
    shown: shownLists.build(),
    clicked: clickedLists.build(),
  };
}
