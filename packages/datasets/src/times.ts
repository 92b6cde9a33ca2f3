import { InputError, quote } from '@newsloom/core';
import { DateTime } from 'luxon';

const MOMENT =
  /^(.+?)(?:(?:T|,?\s+)(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([AP])\.?M\.?)?\s*(?:Z|UTC|GMT)?(?:([+-]\d\d):?(\d\d)?)?)?$/i;
const EPOCH = /^\d{9,19}([.,]\d+)?$/;
/** A spreadsheet's count of days since 1899, for the years 1954 to 2064. */
const SERIAL = /^[2-5]\d{4}([.,]\d+)?$/;
const SERIAL_OF_1970 = 25_569;
const DAY = 86_400_000;
/** In seconds this is the year 5138, and in milliseconds 1973. */
const MIN_EPOCH_MILLISECONDS = 1e11;

/** Separators are already spaces. */
const UNAMBIGUOUS = [
  'yyyy M d',
  'yyyyMMdd',
  'd MMM yy',
  'd MMMM yy',
  'MMM d yy',
  'MMMM d yy',
  'EEE d MMM yy',
  'EEEE MMMM d yy',
  'EEEE d MMMM yy',
];
const ORDERS = { monthFirst: 'M d yy', dayFirst: 'd M yy' };

export type DateOrder = 'month-first' | 'day-first';
type Order = keyof typeof ORDERS;
type Readings = Record<Order, number>;

function readDate(text: string): Readings {
  const spaced = text.replace(/[-/.,\s]+/g, ' ');
  const read = (format: string): number =>
    DateTime.fromFormat(spaced, format, { zone: 'utc', locale: 'en-US' }).toMillis();
  const plain = UNAMBIGUOUS.map(read).find((time) => !Number.isNaN(time));
  // Nobody writes the month first with dots.
  return {
    monthFirst: plain ?? (text.includes('.') ? NaN : read(ORDERS.monthFirst)),
    dayFirst: plain ?? read(ORDERS.dayFirst),
  };
}

/** Milliseconds from midnight UTC; NaN for an impossible time of day. */
function readClock([
  ,
  ,
  hours = '0',
  minutes = '0',
  seconds = '0',
  half,
  zoneHours = '+0',
  zoneMinutes = '0',
]: RegExpExecArray): number {
  const [hour, minute, second] = [Number(hours), Number(minutes), Number(seconds.replace(',', '.'))];
  if (hour > (half ? 12 : 23) || minute > 59 || second >= 61) return NaN;
  const hourOfDay = half ? (hour % 12) + (/p/i.test(half) ? 12 : 0) : hour;
  const zone = 60 * Number(zoneHours) + Number(zoneHours[0] + zoneMinutes);
  return Math.round(1000 * (60 * (60 * hourOfDay + minute - zone) + second));
}

/** Seconds, milliseconds, microseconds or nanoseconds since 1970, or a spreadsheet's days. */
function readNumber(text: string): number | undefined {
  let time = Number(text.replace(',', '.'));
  if (SERIAL.test(text)) return 1000 * Math.round(((time - SERIAL_OF_1970) * DAY) / 1000);
  if (!EPOCH.test(text)) return undefined;
  while (time >= 1000 * MIN_EPOCH_MILLISECONDS) time /= 1000;
  return Math.round(time < MIN_EPOCH_MILLISECONDS ? 1000 * time : time);
}

export interface TimeOptions {
  dateOrder?: DateOrder;
  /** MIND's own spelling, with a 12-hour clock, has the month first. */
  isMind?: boolean;
  /** Some times may be missing. Otherwise a column is empty throughout, or nowhere. */
  hasGaps?: boolean;
}

/**
 * Reads a column of times; those without a zone count as UTC. The whole column settles whether 9/11 has the month
 * or the day first. Where it cannot, it is refused.
 */
export class TimeColumn {
  private readonly dates: Map<string, Readings> = new Map();
  private readonly times: Record<Order, number[]> = { monthFirst: [], dayFirst: [] };
  private readonly ruledOut: Partial<Record<Order, true>> = {};
  private ambiguous?: { text: string; line: number };
  private hasTimes?: boolean;

  constructor(private readonly options: TimeOptions = {}) {
    if (options.dateOrder)
      this.ruledOut[options.dateOrder === 'day-first' ? 'monthFirst' : 'dayFirst'] = true;
  }

  add(text: string, line: number): void {
    if (!this.options.hasGaps && (this.hasTimes ??= text !== '') !== (text !== '')) {
      throw new InputError(
        text
          ? `found the time ${quote(text)}, but the lines above have none.`
          : 'expected a time, as on the lines above.',
      );
    }
    const { monthFirst, dayFirst } = text ? this.read(text, line) : { monthFirst: NaN, dayFirst: NaN };
    this.times.monthFirst.push(monthFirst);
    this.times.dayFirst.push(dayFirst);
  }

  build(path: string): Float64Array {
    const { ambiguous, ruledOut } = this;
    if (ambiguous && !ruledOut.monthFirst && !ruledOut.dayFirst) {
      throw InputError.at(
        path,
        ambiguous.line,
        `${quote(ambiguous.text)} could have the month or the day first. Write times like 2019-11-09 09:05:58, or set data.dateOrder in a config file.`,
      );
    }
    return Float64Array.from(this.times[ruledOut.monthFirst ? 'dayFirst' : 'monthFirst']);
  }

  private read(text: string, line: number): Readings {
    const time = text.includes(':') ? undefined : readNumber(text);
    if (time !== undefined) return { monthFirst: time, dayFirst: time };
    const moment = text.length <= 64 ? MOMENT.exec(text) : null;
    const date = moment?.[1] ?? '';
    const midnight = this.dates.get(date) ?? readDate(date);
    this.dates.set(date, midnight);
    const clock = moment ? readClock(moment) : NaN;
    const readings = { monthFirst: midnight.monthFirst + clock, dayFirst: midnight.dayFirst + clock };
    if (Number.isNaN(readings.monthFirst) && Number.isNaN(readings.dayFirst)) {
      throw new InputError(
        `expected a time like 11/9/2019 9:05:58 AM or 2019-11-09 09:05:58, found ${quote(text)}.`,
      );
    }
    if (Number.isNaN(readings.monthFirst)) this.ruledOut.monthFirst = true;
    if (Number.isNaN(readings.dayFirst)) this.ruledOut.dayFirst = true;
    if (this.ruledOut.monthFirst && this.ruledOut.dayFirst)
      throw new InputError(
        `${quote(text)} orders its day and month unlike ${this.options.dateOrder ? 'data.dateOrder' : 'the lines above'}.`,
      );
    if (readings.monthFirst !== readings.dayFirst && !(this.options.isMind && moment?.[5]))
      this.ambiguous ??= { text, line };
    return readings;
  }
}

/** One time, in any spelling that a column may have, as epoch milliseconds. */
export function parseTime(text: string): number {
  const column = new TimeColumn();
  column.add(text.trim(), 1);
  const [time] = column.build('The time');
  if (Number.isNaN(time)) throw new InputError('expected a time, but it is empty.');
  return time;
}
