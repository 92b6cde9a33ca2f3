import { InputError, quote } from '@newsloom/core';
import { DATE_ORDERS, isPlausible, TimeReader, type DateOrder } from './time-spellings';

const [MONTH_FIRST, DAY_FIRST, YEAR_FIRST] = DATE_ORDERS.keys();
const NO_TIME = DATE_ORDERS.map(() => NaN);
/** What databases store for a time that is not known. */
const PLACEHOLDER =
  /^(0+|-1|0000[-/.]?00[-/.]?00.*|(0001|1753|1900|1970)-01-01([T ]0[01]:00:00.*)?|9999-12-31.*)$/;
const TIME_OF_DAY = /^\d\d?:\d\d(?!\d)/;

export interface TimeOptions {
  dateOrder?: DateOrder;
  /** MIND's own spelling, with a 12-hour clock, has the month first. */
  isMind?: boolean;
  /** Some times may be missing. Otherwise a column is empty throughout, or nowhere. */
  hasGaps?: boolean;
  /** They are times of clicks, so none is from before the web, or far ahead. */
  areEvents?: boolean;
}

export const isNoTime = (text: string): boolean => text === '' || PLACEHOLDER.test(text);

/** A time from its own column, completed by the column of days or of times of day where it is only one half. */
export function momentOf(time: string, date: string, timeOfDay: string = ''): string {
  const [day, clock] = TIME_OF_DAY.test(time) ? [date, time] : [time, timeOfDay];
  if (!TIME_OF_DAY.test(clock)) return time;
  const midnight = day.replace(/[T ]00:00:00(\.0+)?Z?$/, '');
  return midnight.includes(':') ? day : `${midnight} ${clock}`.trim();
}

/**
 * Reads a column of times; those without a zone count as UTC. The whole column settles whether 9/11 has the month
 * or the day first. Where it cannot, it is refused.
 */
export class TimeColumn {
  private readonly reader: TimeReader = new TimeReader();
  /** For each of DATE_ORDERS that is still possible. They share one array for as long as they agree. */
  private readonly readings: (number[] | undefined)[];
  private ambiguous?: { text: string; line: number; path?: string };
  private hasTimes?: boolean;
  private latest: { text: string; times: number[] } = { text: '', times: NO_TIME };

  constructor(private readonly options: TimeOptions = {}) {
    const shared: number[] = [];
    this.readings = DATE_ORDERS.map((order) => ((options.dateOrder ?? order) === order ? shared : undefined));
  }

  /** `path` where the column goes through several files. */
  add(text: string, line: number, path?: string): void {
    if (!this.options.hasGaps && (this.hasTimes ??= text !== '') !== (text !== ''))
      throw new InputError(
        text
          ? `found the time ${quote(text)}, but the lines above have none.`
          : 'expected a time, as on the lines above.',
      );
    if (text !== this.latest.text)
      this.latest = { text, times: isNoTime(text) ? NO_TIME : this.read(text, line, path) };
    const {
      readings,
      latest: { times },
    } = this;
    for (let order = 0; order < readings.length; order++)
      if (readings.indexOf(readings[order]) === order) readings[order]?.push(times[order]);
  }

  build(path: string): Float64Array {
    const [monthFirst, dayFirst, yearFirst] = this.readings;
    const usual = monthFirst ?? dayFirst;
    const refusal = (what: string, orders: string): InputError => {
      const { text, line, path: own = path } = this.ambiguous ?? { text: '', line: 1 };
      return InputError.at(
        own,
        line,
        `${quote(text)} could have ${what} first. Write times like 2019-11-09 09:05:58, or set data.dateOrder in a config file to ${orders}.`,
      );
    };
    if (this.ambiguous && usual && yearFirst && usual !== yearFirst && isLikelier(yearFirst, usual))
      throw refusal(
        `the year or the ${dayFirst ? 'day' : 'month'}`,
        `year-first or ${dayFirst ? 'day' : 'month'}-first`,
      );
    if (this.ambiguous && monthFirst && dayFirst && monthFirst !== dayFirst)
      throw refusal('the month or the day', 'month-first or day-first');
    return Float64Array.from(usual ?? yearFirst ?? []);
  }

  private read(text: string, line: number, path?: string): number[] {
    const { dateOrder, isMind, areEvents } = this.options;
    const times = this.reader.read(text);
    if (times[MONTH_FIRST] !== times[DAY_FIRST] || times[MONTH_FIRST] !== times[YEAR_FIRST]) {
      const isMinds = isMind && /M$/i.test(text);
      const { readings } = this;
      for (let order = 0; order < readings.length; order++) {
        const first = readings.indexOf(readings[order]);
        if (Number.isNaN(times[order])) readings[order] = undefined;
        else if (times[first] !== times[order]) readings[order] = readings[order]?.slice();
      }
      if (!this.readings.some(Boolean))
        throw new InputError(
          `${quote(text)} orders its day and month unlike ${dateOrder ? 'data.dateOrder' : 'the lines above'}.`,
        );
      if (!isMinds && !this.ambiguous && new Set(readings.filter(Boolean)).size > 1)
        this.ambiguous = { text, line, path };
    }
    if (areEvents && !times.some(isPlausible))
      throw new InputError(
        `${quote(text)} is no time at which a web page was read. Correct it, or leave the row out.`,
      );
    return times;
  }
}

/** Of two readings, that which packs the times closer together, or else is later. */
function isLikelier(times: number[], others: number[]): boolean {
  const [own, other] = [times, others].map((all) => Float64Array.from(all).filter(Number.isFinite).sort());
  const [span, otherSpan] = [own, other].map((sorted) => sorted[sorted.length - 1] - sorted[0]);
  return span < otherSpan || (span === otherSpan && own[0] > other[0]);
}

/** One time, in any spelling that a column may have, as epoch milliseconds. */
export function parseTime(text: string): number {
  const column = new TimeColumn();
  column.add(text.trim(), 1);
  const [time] = column.build('The time');
  if (Number.isNaN(time)) throw new InputError('expected a time, but it is empty.');
  return time;
}
