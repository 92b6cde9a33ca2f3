import { Random, type Eligibility } from '@newsloom/core';
import { Count, countIn, HALF_LIVES, HOUR } from '@newsloom/models';
import type { Request, Stages } from './stages';

/** A shorter list has no place to spare. */
const MIN_TOP = 3;
/** How many of the newest articles are drawn from. */
const NEWEST = 20;
/** An article has had its chance with either. */
const ENOUGH = { exposures: 100, clicks: 10 };

export interface Exploration extends Partial<Stages> {
  /** The article that this request explores, if any. */
  drawn?: number;
  /** After the pipeline has run: the chance that an article of the final list had of being in it. */
  propensityOf(row: number): number;
}

/**
 * With the chance `share`, the last place goes to a fresh article that few have seen, drawn evenly. The draw follows from
 * the seed, the reader and the time, so it is the same in every replay.
 */
export function exploration(
  request: Request,
  share: number,
  freshHours: number,
  seed: number,
  isEligible: Eligibility,
): Exploration {
  const { activity, time, top, readerId = '', history } = request;
  const { counts } = activity.at(time);
  const isUntried = (row: number): boolean => {
    const record = counts.at(row, -Infinity);
    const [exposures, clicks] = [Count.Exposures, Count.Clicks].map((count) =>
      countIn(record, HALF_LIVES.length - 1, count),
    );
    return (
      exposures < ENOUGH.exposures &&
      clicks < ENOUGH.clicks &&
      time - activity.appearedAt(row, time) <= freshHours * HOUR
    );
  };
  const untried =
    share > 0 && top >= MIN_TOP ? activity.newest(time, NEWEST, isEligible).filter(isUntried) : [];
  if (untried.length === 0) return { propensityOf: () => 1 };
  const random = new Random(
    seed,
    time % 2 ** 31,
    Math.floor(time / 2 ** 31),
    history.length,
    ...Buffer.from(readerId),
  );
  const drawn = random.next() < share ? random.pick(untried) : undefined;
  let usual: number[] = [];
  return {
    drawn,
    sources: drawn === undefined ? [] : [() => [drawn]],
    rerankers: [
      ({ rows, scores }) => {
        usual = rows.slice(0, top);
        const from = rows.indexOf(drawn ?? -1);
        if (from < top) return { rows, scores };
        const move = (values: number[]): number[] =>
          values.toSpliced(from, 1).toSpliced(top - 1, 0, values[from]);
        return { rows: move(rows), scores: move(scores) };
      },
    ],
    propensityOf(row) {
      if (!usual.includes(row)) return share / untried.length;
      return row === usual[top - 1]
        ? 1 - (share * untried.filter((other) => !usual.includes(other)).length) / untried.length
        : 1;
    },
  };
}
