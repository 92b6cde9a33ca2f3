import { clickRate, clickRateDifference, holm, type Difference, type Interval } from '@newsloom/metrics';
import { entriesOf, type Store } from '@newsloom/storage';
import type { Split } from './split';

export interface ArmResult {
  name: string;
  share: number;
  readers: number;
  shown: number;
  clicks: number;
  clickRate: Interval;
  /** Its click rate less the main arm's. The p-value is corrected for the number of arms. */
  gain?: Difference;
}

/** Counts the events that refer to the split's answers, by reader. */
export async function readOut(
  store: Store,
  split: Split,
  from?: number,
  until: number = Infinity,
): Promise<ArmResult[]> {
  const byArm = new Map(
    split.arms.map(({ name }) => [name, new Map<string, { clicks: number; shown: number }>()]),
  );
  for await (const page of entriesOf(store, from === undefined ? 0 : await store.positionAt(from)))
    for (const { change } of page) {
      if (change.type !== 'click' && change.type !== 'impression') continue;
      const { answer, reader, time } = change;
      if (!answer || !reader || time < (from ?? -Infinity) || time >= until) continue;
      const counts = byArm.get(split.armOfAnswer(answer) ?? '')?.getOrInsert(reader, { clicks: 0, shown: 0 });
      if (counts && change.type === 'click') counts.clicks++;
      else if (counts && change.type === 'impression') counts.shown += change.articles.length;
    }
  const groups = Array.from(byArm.values(), (readers) => ({
    clicks: Array.from(readers.values(), ({ clicks }) => clicks),
    shown: Array.from(readers.values(), ({ shown }) => shown),
  }));
  const gains = groups.slice(1).map((group) => clickRateDifference(group, groups[0]));
  const pValues = holm(gains.map(({ pValue }) => pValue));
  return groups.map((group, arm) => ({
    ...split.arms[arm],
    readers: group.shown.length,
    shown: group.shown.reduce((sum, count) => sum + count, 0),
    clicks: group.clicks.reduce((sum, count) => sum + count, 0),
    clickRate: clickRate(group),
    gain: arm > 0 ? { ...gains[arm - 1], pValue: pValues[arm - 1] } : undefined,
  }));
}
