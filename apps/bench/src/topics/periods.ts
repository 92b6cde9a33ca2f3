const DAY = 86_400_000;
const MAX_PERIODS = 60;

/** Each gives the number of the period that a time is in, and the start of a numbered one, in UTC. */
const UNITS = {
  hour: [(time) => Math.floor((24 * time) / DAY), (number) => (number * DAY) / 24],
  day: [(time) => Math.floor(time / DAY), (number) => number * DAY],
  // The epoch was a Thursday, and a week begins on Monday.
  week: [(time) => Math.floor((time / DAY + 3) / 7), (number) => (7 * number - 3) * DAY],
  month: [
    (time) => 12 * (new Date(time).getUTCFullYear() - 1970) + new Date(time).getUTCMonth(),
    (number) => Date.UTC(1970, number),
  ],
  year: [(time) => new Date(time).getUTCFullYear() - 1970, (number) => Date.UTC(1970 + number, 0)],
} satisfies Record<string, ((value: number) => number)[]>;

export interface Periods {
  unit: string;
  /** In ISO 8601. */
  starts: string[];
  /** -1 for an article that is undated, or from before the first. */
  ofArticle: Int32Array;
}

/** The shortest unit that gives few enough periods. The oldest hundredth may be left out, since a few archive pieces would squeeze the rest. */
export function periodsOf(publishedAt: Float64Array): Periods | undefined {
  const times = publishedAt.filter(Number.isFinite).sort();
  const [earliest, early, last] = [times[0], times[Math.floor(times.length / 100)], times[times.length - 1]];
  if (!(early < last)) return undefined;
  const isMidnight = (time: number): boolean => time % DAY === 0;
  const units = Object.entries(UNITS).slice(Number(times.every(isMidnight)));
  const [unit, [numberOf, startOf]] =
    units.find(([, [own]]) => own(last) - own(early) < MAX_PERIODS) ?? units[units.length - 1];
  const first = numberOf(numberOf(last) - numberOf(earliest) < MAX_PERIODS ? earliest : early);
  return {
    unit,
    starts: Array.from({ length: numberOf(last) - first + 1 }, (_, period) =>
      new Date(startOf(first + period)).toISOString(),
    ),
    ofArticle: Int32Array.from(publishedAt, (time) =>
      numberOf(time) >= first ? numberOf(time) - first : -1,
    ),
  };
}
