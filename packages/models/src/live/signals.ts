import {
  listAt,
  ListsBuilder,
  selectLists,
  zeroVectors,
  type Articles,
  type Lists,
  type Requests,
  type Vectors,
} from '@newsloom/core';
import type { Activity, ActivityView } from '../activity/activity';
import { Count, countIn, Field, HALF_LIVES, HOUR, logLift } from '../activity/click-counts';
import type { TimedArticles } from '../activity/timed-lists';
import { CONTENT_SIGNALS } from './content-signals';

const MINUTE = HOUR / 60;
/** What never happened counts as this long ago, and so does anything older. */
const LONG_AGO = 30 * 24 * HOUR;
/** A reader's share of clicks in a category is taken over this many of the latest. */
const CLICKS = { usual: 200, recent: 5 };
/** One for each of HALF_LIVES. */
const SPANS = ['12m', '1h', '6h', '36h'];
const [HOURS, DAYS] = [SPANS.indexOf('6h'), SPANS.indexOf('36h')];

/** What signals know of a request. The shares are by category and subcategory. */
interface Visit {
  now: number;
  history: Int32Array;
  listLength: number;
  lastVisit: number;
  read: Set<number>;
  usualShares: number[];
  recentShares: number[];
  listShares: number[];
  lastCategories: Int32Array;
  /** The reader's observed clicks, and the distinct times at which they were shown or clicked anything. */
  clicked: TimedArticles;
  visitTimes(): number[];
  /** By article: how many readers of this reader's latest clicks also clicked it, and how many did so next. */
  coClicks(): Map<number, { all: number; next: number }>;
}

/** What signals know of one of its candidates. */
interface Candidate {
  article: number;
  publishedAt: number;
  /** When it was published, or else first shown. */
  appearedAt: number;
  category: number;
  subcategory: number;
  sharesEntity: boolean;
  counts: Float64Array;
  sectionCounts: Float64Array;
  shownToReader?: { count: number; time: number };
}

/** One number for a reader, an article and a time. */
type Signal = (candidate: Candidate, visit: Visit) => number;

function logMinutes(elapsed: number): number {
  return Math.log1p(Math.max(0, elapsed < LONG_AGO ? elapsed : LONG_AGO) / MINUTE);
}

const sinceFirstShown: Signal = ({ counts }, { now }) => logMinutes(now - counts[Field.FirstShown] || 0);

/** Those of `nrteh-live`, whose saved weights follow this order. */
const RANKER_SIGNALS: Record<string, Signal> = {
  age: (candidate, visit) =>
    Number.isNaN(candidate.publishedAt)
      ? sinceFirstShown(candidate, visit)
      : logMinutes(visit.now - candidate.publishedAt),
  'since.firstShown': sinceFirstShown,
  'since.lastShown': ({ counts }, { now }) => logMinutes(now - counts[Field.LastShown]),
  'since.lastClicked': ({ counts }, { now }) => logMinutes(now - counts[Field.LastClicked]),
  'reader.timesShown': ({ shownToReader }) => Math.log1p(shownToReader?.count ?? 0),
  'reader.sinceShown': ({ shownToReader }, { now }) => logMinutes(now - (shownToReader?.time ?? NaN)),
  'reader.hasRead': ({ article }, { read }) => Number(read.has(article)),
  'reader.categoryShare': ({ category }, { usualShares }) => Math.sqrt(usualShares[category]),
  'reader.subcategoryShare': ({ subcategory }, { usualShares }) => Math.sqrt(usualShares[subcategory]),
  'reader.recentCategoryShare': ({ category }, { recentShares }) => Math.sqrt(recentShares[category]),
  'reader.sharesEntity': ({ sharesEntity }) => Number(sharesEntity),
  'list.categoryShare': ({ category }, { listShares }) => listShares[category],
  'list.subcategoryCount': ({ subcategory }, { listLength, listShares }) =>
    Math.log1p(listLength * listShares[subcategory]),
  'reader.sinceVisit': (_, { now, lastVisit }) => logMinutes(now - lastVisit),
  'reader.historyLength': (_, { history }) => Math.log1p(history.length),
  'list.length': (_, { listLength }) => Math.log(listLength),
  'section.lift.6h': ({ sectionCounts }) => logLift(sectionCounts, HOURS, 4),
  'section.lift.36h': ({ sectionCounts }) => logLift(sectionCounts, DAYS, 4),
  'smoothedLift.36h': ({ counts }) => logLift(counts, DAYS, 4),
  // High for an article that is shown in short lists, as the top of a page is.
  'prominence.6h': ({ counts }) =>
    Math.log((countIn(counts, HOURS, Count.Expected) + 0.05) / (countIn(counts, HOURS, Count.Exposures) + 1)),
  ...Object.fromEntries(
    HALF_LIVES.flatMap((_, scale): [string, Signal][] => [
      [`clicks.${SPANS[scale]}`, ({ counts }) => Math.log1p(countIn(counts, scale, Count.Clicks))],
      [`exposures.${SPANS[scale]}`, ({ counts }) => Math.log1p(countIn(counts, scale, Count.Exposures))],
      [`lift.${SPANS[scale]}`, ({ counts }) => logLift(counts, scale, 1)],
    ]),
  ),
};

const countAfter = (times: number[], time: number): number =>
  times.length - 1 - times.findLastIndex((other) => !(other > time));

/** For trees, to which NaN is a missing value. */
const SIGNALS: Record<string, Signal> = {
  ...RANKER_SIGNALS,
  'since.published': ({ publishedAt }, { now }) => Math.max(0, now - publishedAt) / HOUR,
  'appeared.afterVisit': ({ appearedAt }, { visitTimes }) =>
    (appearedAt - (visitTimes().at(-1) ?? NaN)) / HOUR,
  'reader.visitsSinceAppeared': ({ appearedAt }, { visitTimes }) => countAfter(visitTimes(), appearedAt),
  'reader.visitsSinceShown': ({ shownToReader }, { visitTimes }) =>
    shownToReader ? countAfter(visitTimes(), shownToReader.time) : NaN,
  'reader.sinceClick': (_, { now, clicked }) => (now - (clicked.times.at(-1) ?? NaN)) / HOUR,
  // Their latest click is too recent to have been observed.
  'reader.justClicked': (_, { history, clicked }) =>
    clicked.times.length > 0 ? Number(history.at(-1) !== clicked.articles.at(-1)) : NaN,
  'reader.inLastCategory': ({ category, subcategory }, { lastCategories }) =>
    Number(category === lastCategories[0]) + Number(subcategory === lastCategories[1]),
  'reader.recentSubcategoryShare': ({ subcategory }, { recentShares }) => recentShares[subcategory],
  ...Object.fromEntries(
    SPANS.map((span, scale): [string, Signal] => [
      `clickRate.${span}`,
      ({ counts }) =>
        Math.log((1 + countIn(counts, scale, Count.Clicks)) / (1 + countIn(counts, scale, Count.Exposures))),
    ]),
  ),
  'coClicks.all': ({ article }, { coClicks }) => coClicks().get(article)?.all ?? 0,
  'coClicks.next': ({ article }, { coClicks }) => coClicks().get(article)?.next ?? 0,
  'coClicks.share': ({ article, counts }, { coClicks }) =>
    (coClicks().get(article)?.all ?? 0) / (3 + countIn(counts, DAYS, Count.Clicks)),
};

/** These depend on the visit alone, and are computed for its first candidate. */
const SAME_FOR_ALL = /^(list\.length|reader\.(sinceVisit|sinceClick|justClicked|historyLength))$/;

/** The inputs of `nrteh-live`'s ranker. */
export const SIGNAL_NAMES: readonly string[] = [...CONTENT_SIGNALS, ...Object.keys(RANKER_SIGNALS)];

/** Co-clicks start from this many of the reader's latest clicks, and look at this many of each other reader's. */
const CO_CLICKS = { own: 3, others: 20 };
/** A click counts as the next one less and less over this time. */
const NEXT_CLICK_SPAN = 5 * MINUTE;

function coClicksOf(
  { audience, clicked }: ActivityView,
  reader: number,
  history: Int32Array,
): ReturnType<Visit['coClicks']> {
  const found: ReturnType<Visit['coClicks']> = new Map();
  for (const seed of history.subarray(-CO_CLICKS.own)) {
    const { articles: readers, times: seedTimes } = audience.of(seed);
    readers.forEach((other, index) => {
      const { articles, times } = clicked.of(other === reader ? -1 : other);
      for (let click = Math.max(0, articles.length - CO_CLICKS.others); click < articles.length; click++) {
        const counts = found.getOrInsertComputed(articles[click], () => ({ all: 0, next: 0 }));
        const gap = times[click] - seedTimes[index];
        counts.all++;
        if (gap > 0 && seed === history[history.length - 1])
          counts.next += NEXT_CLICK_SPAN / (NEXT_CLICK_SPAN + gap);
      }
    });
  }
  return found;
}

function once<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}

/** For each of the `wanted` articles that was shown: how often, and when last. */
function showingsOf(
  { articles, times }: TimedArticles,
  wanted: Set<number>,
): Map<number, Candidate['shownToReader']> {
  const found = new Map<number, Candidate['shownToReader']>();
  for (let index = 0; index < articles.length; index++)
    if (wanted.has(articles[index]))
      found.set(articles[index], { count: 1 + (found.get(articles[index])?.count ?? 0), time: times[index] });
  return found;
}

/** By category, and last a 0 for articles without one. */
function categoryShares(
  { categories: { offsets, values }, categoryNames }: Articles,
  articles: Int32Array,
): number[] {
  const shares = new Array<number>(categoryNames.length + 1).fill(0);
  for (let index = 0; index < articles.length; index++)
    for (let entry = offsets[articles[index]]; entry < offsets[articles[index] + 1]; entry++)
      shares[values[entry]] += 1 / articles.length;
  return shares;
}

function hasAny({ offsets, values }: Lists, list: number, wanted: Set<number>): boolean {
  for (let entry = offsets[list]; entry < offsets[list + 1]; entry++)
    if (wanted.has(values[entry])) return true;
  return false;
}

/** The requests, with each history followed by the reader's observed clicks that it lacks. */
export function withObservedClicks(requests: Requests, activity: Activity): Requests {
  const histories = new ListsBuilder();
  requests.readers.forEach((reader, request) => {
    const given = listAt(requests.histories, request);
    const { articles } = activity.at(requests.times[request]).clicked.of(reader);
    const known = new Set(articles.length > 0 ? given : []);
    for (const article of given) histories.push(article);
    for (const article of articles) if (known.size < known.add(article).size) histories.push(article);
    histories.endList();
  });
  return { ...requests, histories: histories.build() };
}

/**
 * A row for each candidate, and a column for each of `names`. Those that are no signals of this file are left at 0. Once no
 * feedback has come for `idleLimit` milliseconds, time stands still, so that a quiet site keeps its ranking.
 */
export function liveSignals(
  requests: Requests,
  activity: Activity,
  names: readonly string[] = SIGNAL_NAMES,
  idleLimit: number = Infinity,
): Vectors {
  const { categories, categoryNames, entities, publishedAt } = activity.articles;
  const table = zeroVectors(requests.candidates.values.length, names.length);
  const columns = [...names.keys()].filter((column) => names[column] in SIGNALS);
  const signals = columns.map((column) => SIGNALS[names[column]]);
  const isRepeated = columns.map((column) => SAME_FOR_ALL.test(names[column]));
  let first = 0;
  requests.readers.forEach((reader, request) => {
    const start = first;
    const time = requests.times[request];
    const view = activity.at(time);
    const now = Math.min(time, (view.counts.latest || Infinity) + idleLimit);
    const clicked = view.clicked.of(reader);
    const [history, list] = [listAt(requests.histories, request), listAt(requests.candidates, request)];
    const [listed, shown] = [new Set(list), view.shown.of(reader)];
    const showings = showingsOf(shown, listed);
    const readEntities = new Set(selectLists(entities, history.subarray(-CLICKS.usual)).values);
    const visit: Visit = {
      now,
      history,
      listLength: list.length,
      lastVisit: shown.times.at(-1) ?? NaN,
      read: new Set(history.filter((article) => listed.has(article))),
      usualShares: categoryShares(activity.articles, history.subarray(-CLICKS.usual)),
      recentShares: categoryShares(activity.articles, history.subarray(-CLICKS.recent)),
      listShares: categoryShares(activity.articles, list),
      lastCategories: history.length > 0 ? listAt(categories, history[history.length - 1]) : history,
      clicked,
      visitTimes: once(() => [...new Set(shown.times.length > 0 ? shown.times : clicked.times)]),
      coClicks: once(() => coClicksOf(view, reader, history)),
    };
    for (const article of list) {
      const [from, to] = [categories.offsets[article], categories.offsets[article + 1]];
      const counts = view.counts.at(article, now);
      const candidate: Candidate = {
        article,
        publishedAt: publishedAt[article],
        appearedAt: Number.isNaN(publishedAt[article]) ? counts[Field.FirstShown] : publishedAt[article],
        category: from < to ? categories.values[from] : categoryNames.length,
        subcategory: from + 1 < to ? categories.values[from + 1] : categoryNames.length,
        sharesEntity: hasAny(entities, article, readEntities),
        counts,
        sectionCounts: view.sections.at(activity.sectionOf(article), now),
        shownToReader: showings.get(article),
      };
      for (let index = 0; index < signals.length; index++) {
        const cell = first + columns[index];
        table.data[cell] =
          isRepeated[index] && first > start
            ? table.data[cell - names.length]
            : signals[index](candidate, visit);
      }
      first += names.length;
    }
  });
  return table;
}
