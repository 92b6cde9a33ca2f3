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
import type { Activity } from '../activity/activity';
import { Count, countIn, Field, HALF_LIVES, HOUR, logLift } from '../activity/click-counts';
import type { TimedArticles } from '../activity/reader-log';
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
  readEntities: Set<number>;
  usualShares: Map<number, number>;
  recentShares: Map<number, number>;
  listShares: Map<number, number>;
}

/** What signals know of one of its candidates. */
interface Candidate {
  article: number;
  publishedAt: number;
  category: number;
  subcategory: number;
  entities: Int32Array;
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

/** A saved ranker's weights follow this order. */
const LIVE_SIGNALS: Record<string, Signal> = {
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
  'reader.categoryShare': ({ category }, { usualShares }) => Math.sqrt(usualShares.get(category) ?? 0),
  'reader.subcategoryShare': ({ subcategory }, { usualShares }) =>
    Math.sqrt(usualShares.get(subcategory) ?? 0),
  'reader.recentCategoryShare': ({ category }, { recentShares }) =>
    Math.sqrt(recentShares.get(category) ?? 0),
  'reader.sharesEntity': ({ entities }, { readEntities }) =>
    Number(entities.some((entity) => readEntities.has(entity))),
  'list.categoryShare': ({ category }, { listShares }) => listShares.get(category) ?? 0,
  'list.subcategoryCount': ({ subcategory }, { listLength, listShares }) =>
    Math.log1p(listLength * (listShares.get(subcategory) ?? 0)),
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

/** The columns of a table of signals. */
export const SIGNAL_NAMES: readonly string[] = [...CONTENT_SIGNALS, ...Object.keys(LIVE_SIGNALS)];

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

function categoryShares({ offsets, values }: Lists, articles: Int32Array): Map<number, number> {
  const shares = new Map<number, number>();
  for (const article of articles)
    for (let entry = offsets[article]; entry < offsets[article + 1]; entry++)
      shares.set(values[entry], (shares.get(values[entry]) ?? 0) + 1 / articles.length);
  return shares;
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

/** A row for each candidate and a column for each of SIGNAL_NAMES. The content signals are left at 0. */
export function liveSignals(
  requests: Requests,
  activity: Activity,
  { categories, entities, publishedAt }: Articles,
): Vectors {
  const table = zeroVectors(requests.candidates.values.length, SIGNAL_NAMES.length);
  const signals = Object.values(LIVE_SIGNALS);
  let cell = 0;
  requests.readers.forEach((reader, request) => {
    const now = requests.times[request];
    const view = activity.at(now);
    const [history, list] = [listAt(requests.histories, request), listAt(requests.candidates, request)];
    const [listed, shown] = [new Set(list), view.shown.of(reader)];
    const showings = showingsOf(shown, listed);
    const visit: Visit = {
      now,
      history,
      listLength: list.length,
      lastVisit: shown.times.at(-1) ?? NaN,
      read: new Set(history.filter((article) => listed.has(article))),
      readEntities: new Set(selectLists(entities, history.subarray(-CLICKS.usual)).values),
      usualShares: categoryShares(categories, history.subarray(-CLICKS.usual)),
      recentShares: categoryShares(categories, history.subarray(-CLICKS.recent)),
      listShares: categoryShares(categories, list),
    };
    for (const article of list) {
      const sections = listAt(categories, article);
      const candidate: Candidate = {
        article,
        publishedAt: publishedAt[article],
        category: sections[0],
        subcategory: sections[1],
        entities: listAt(entities, article),
        counts: view.counts.at(article, now),
        sectionCounts: view.sections.at(activity.sectionOf(article), now),
        shownToReader: showings.get(article),
      };
      cell += CONTENT_SIGNALS.length;
      for (const signal of signals) table.data[cell++] = signal(candidate, visit);
    }
  });
  return table;
}
