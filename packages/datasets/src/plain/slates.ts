// Groups rows that say what was shown into impressions.
import {
  distinctOf,
  groupByKey,
  listAt,
  listCount,
  ListsBuilder,
  NumberBuffer,
  type Lists,
} from '@newsloom/core';
import { Kind, type Events } from './kinds';

/** Impressions before they have histories. */
export interface Slates {
  ids: string[];
  /** Each one's earliest row, which gives its reader and its time. */
  firstRows: Int32Array;
  candidates: Lists;
  labels: Uint8Array;
}

/** A click without an impression id belongs to a showing of its article at most this long before. */
const LONGEST_WAIT = 24 * 3600 * 1000;

/** For each row, the earliest row of its impression; -1 for a row in none. `byReader` is in the order of time. */
function findFirstRows({ articles, times, kinds, impressions }: Events, byReader: Lists): Int32Array {
  const firstRows = new Int32Array(times.length).fill(-1);
  for (let reader = 0; reader < listCount(byReader); reader++) {
    const [byId, byTime, lastShown] = [0, 1, 2].map(() => new Map<number, number>());
    for (const row of listAt(byReader, reader)) {
      if (kinds[row] === Kind.Reaction || kinds[row] === Kind.History) continue;
      if (impressions[row] >= 0) firstRows[row] = byId.getOrInsert(impressions[row], row);
      else if (kinds[row] === Kind.Shown) firstRows[row] = byTime.getOrInsert(times[row], row);
      else {
        const showing = lastShown.get(articles[row]) ?? -1;
        firstRows[row] =
          byTime.get(times[row]) ?? (times[row] - times[showing] <= LONGEST_WAIT ? firstRows[showing] : -1);
      }
      if (kinds[row] === Kind.Shown) lastShown.set(articles[row], row);
    }
  }
  return firstRows;
}

/** Impressions and their candidates keep the order of the file. */
export function shownSlates(events: Events, byReader: Lists): Slates & { slateOfRow: Int32Array } {
  const firstRows = findFirstRows(events, byReader);
  const { distinct, places } = distinctOf(firstRows);
  const members = groupByKey(places, distinct.length);
  const [candidates, labels] = [new ListsBuilder(), new NumberBuffer<Uint8Array>(Uint8Array)];
  const shown = new Map<number, number>();
  for (let slate = 0; slate < distinct.length; slate++) {
    shown.clear();
    for (const row of listAt(members, slate))
      shown.set(
        events.articles[row],
        (shown.get(events.articles[row]) ?? 0) | Number(events.kinds[row] === Kind.Click),
      );
    for (const [article, label] of shown) {
      candidates.push(article);
      labels.push(label);
    }
    candidates.endList();
  }
  const ids = Array.from(
    distinct,
    (row, slate) => events.impressionIds[events.impressions[row]]?.replace(/\s/g, '_') ?? String(slate + 1),
  );
  return {
    ids,
    firstRows: distinct,
    candidates: candidates.build(),
    labels: labels.toArray(),
    slateOfRow: places,
  };
}
