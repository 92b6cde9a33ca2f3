// One time as text. Where its date can be read in several orders, each reading is given.
import { InputError, quote } from '@newsloom/core';
import { DateTime, IANAZone } from 'luxon';

export const DATE_ORDERS = ['month-first', 'day-first', 'year-first'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

const [MINUTE, DAY] = [60_000, 86_400_000];
/** A number or a two-digit year that gives a time outside this is a misreading. */
const LIFE_OF_THE_WEB = { from: Date.UTC(1990, 0), to: Date.now() + 5 * 365 * DAY };
export const isPlausible = (time: number): boolean =>
  time >= LIFE_OF_THE_WEB.from && time <= LIFE_OF_THE_WEB.to;

/** The date, the hours, minutes and seconds, A or P, and the rest. */
const MOMENT =
  /^\[?(.+?)(?:(?:[T:_]|,?\s+(?:at\s+)?)(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([AP])\.?M\b\.?)?(.*))?$/i;
const COMPACT = /^(\d{4})(\d\d)(\d\d)[T _-]?(\d\d)(\d\d)?(?:(\d\d)[.,]?(\d{3})?)?((?:Z|[+-]\d{4})?)$/;
const EPOCH = /^\d{9,19}([.,]\d+)?$/;
/** A spreadsheet's count of days since 1899. */
const SERIAL = /^\d{5}([.,]\d+)?$/;
const SERIAL_OF_1970 = 25_569;
/** In seconds this is the year 5138, and in milliseconds 1973. */
const MIN_EPOCH_MILLISECONDS = 1e11;
const MAX_LENGTH = 100;

/** Separators are already spaces. */
const UNAMBIGUOUS = ['yyyy M d', 'yyyyMMdd', 'd MMM yy', 'd MMMM yy', 'MMM d yy', 'MMMM d yy', 'yyyy MMM d'];
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]* /i;

/** Hours from UTC. CST and the like are North America's, as in e-mail. IST has several meanings, and is not among them. */
const ZONES: Record<string, number | undefined> = {
  ...{
    Z: 0,
    UT: 0,
    UTC: 0,
    GMT: 0,
    WET: 0,
    WEST: 1,
    BST: 1,
    CET: 1,
    MEZ: 1,
    CEST: 2,
    MESZ: 2,
    EET: 2,
    EEST: 3,
    MSK: 3,
  },
  ...{
    EST: -5,
    EDT: -4,
    CST: -6,
    CDT: -5,
    MST: -7,
    MDT: -6,
    PST: -8,
    PDT: -7,
    AKST: -9,
    AKDT: -8,
    HST: -10,
    BRT: -3,
  },
  ...{
    SAST: 2,
    SGT: 8,
    HKT: 8,
    JST: 9,
    KST: 9,
    AWST: 8,
    ACST: 9.5,
    ACDT: 10.5,
    AEST: 10,
    AEDT: 11,
    NZST: 12,
    NZDT: 13,
  },
};

/** Midnight UTC for each of DATE_ORDERS; NaN where it is impossible. */
function readDate(text: string): number[] {
  const spaced = text
    .replace(/[-/.,\s]+/g, ' ')
    .trim()
    .replace(WEEKDAY, '')
    .replace(/(?<=\d)(st|nd|rd|th)\b/i, '');
  const read = (format: string): number =>
    DateTime.fromFormat(spaced, format, { zone: 'utc', locale: 'en-US' }).toMillis();
  for (const format of UNAMBIGUOUS) {
    const time = read(format);
    if (!Number.isNaN(time)) return DATE_ORDERS.map(() => time);
  }
  const yearFirst = /^\d\d \d\d \d\d$/.test(spaced) ? read('yy M d') : NaN;
  // Nobody writes the month first with dots.
  return [
    text.includes('.') ? NaN : read('M d yy'),
    read('d M yy'),
    isPlausible(yearFirst) ? yearFirst : NaN,
  ];
}

/** What follows the time of day: an offset, which a name may repeat, or a name alone. It gives minutes from UTC at a local time. */
function readZone(text: string): (local: number) => number {
  const [, sign, hours, minutes = 0] = /^(?:UTC|GMT)?\s*([+-])(\d\d?):?(\d\d)?(?![\d:])/i.exec(text) ?? [];
  if (sign) return () => Number(`${sign}1`) * (60 * Number(hours) + Number(minutes));
  const name = text.replace(/\(.*\)|[[\]]/g, '').trim();
  const fixed = name === '' ? 0 : ZONES[name.toUpperCase()];
  if (fixed !== undefined) return () => 60 * fixed;
  if (!name.includes('/') || !IANAZone.isValidZone(name))
    throw new InputError(
      `the time zone ${quote(name)} is unknown, or has several meanings. Write an offset such as +01:00.`,
    );
  const zone = IANAZone.create(name);
  return (local) => zone.offset(local - MINUTE * zone.offset(local));
}

/** Milliseconds from midnight; NaN for an impossible time of day. */
function readClock([, , hours = '0', minutes = '0', seconds = '0', half]: RegExpExecArray): number {
  const [hour, minute, second] = [Number(hours), Number(minutes), Number(seconds.replace(',', '.'))];
  if (hour > (half ? 12 : 23) || minute > 59 || second >= 61) return NaN;
  const hourOfDay = half ? (hour % 12) + (/p/i.test(half) ? 12 : 0) : hour;
  return Math.round(1000 * (60 * (60 * hourOfDay + minute) + second));
}

/** Seconds, milliseconds, microseconds or nanoseconds since 1970, or a spreadsheet's days. */
function readNumber(text: string): number | undefined {
  let time = Number(text.replace(',', '.'));
  if (SERIAL.test(text)) return 1000 * Math.round(((time - SERIAL_OF_1970) * DAY) / 1000);
  if (!EPOCH.test(text)) return undefined;
  while (time >= 1000 * MIN_EPOCH_MILLISECONDS) time /= 1000;
  return Math.round(time < MIN_EPOCH_MILLISECONDS ? 1000 * time : time);
}

/** Remembers the dates and zones that it has read, since a column has few. */
export class TimeReader {
  private readonly dates: Map<string, number[]> = new Map();
  private readonly zones: Map<string, ReturnType<typeof readZone>> = new Map();

  /** Epoch milliseconds for each of DATE_ORDERS, of which at least one is not NaN. */
  read(text: string): number[] {
    const number = text.includes(':') ? undefined : readNumber(text);
    if (number !== undefined && isPlausible(number)) return [number, number, number];
    const spelled = text.replace(
      COMPACT,
      (_, y, m, d, hour, minute = '00', second = '00', part = '0', zone) =>
        `${y}-${m}-${d} ${hour}:${minute}:${second}.${part}${zone}`,
    );
    const times = text.length > MAX_LENGTH ? [] : this.readMoment(spelled);
    if (number !== undefined && !times.some(isPlausible))
      throw new InputError(
        `${quote(text)} would be a time in the year ${new Date(number).getUTCFullYear()}. Write times like 2019-11-09 09:05:58, or as epoch seconds.`,
      );
    if (times.every(Number.isNaN))
      throw new InputError(
        `expected a time like 11/9/2019 9:05:58 AM or 2019-11-09 09:05:58, found ${quote(text)}.`,
      );
    return times;
  }

  private readMoment(text: string): number[] {
    const moment = MOMENT.exec(text);
    if (!moment) return [];
    // Unix's date command puts the year last.
    const [, zone = '', year = ''] = moment[6] ? (/^(.*?)((?:^| )\d{4})?$/.exec(moment[6]) ?? []) : [];
    const [midnights, clock] = [
      this.dates.getOrInsertComputed(year ? `${moment[1]} ${year}` : moment[1], readDate),
      readClock(moment),
    ];
    if (midnights.every(Number.isNaN)) return midnights;
    const offsetAt = this.zones.getOrInsertComputed(zone.trim(), readZone);
    return midnights.map((midnight) => midnight + clock - MINUTE * offsetAt(midnight + clock));
  }
}
