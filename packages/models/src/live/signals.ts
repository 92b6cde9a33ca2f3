import {
  listAt,
  listCount,
  ListsBuilder,
  rowOf,
  selectLists,
  zeroVectors,
  type Articles,
  type Feedback,
  type Lists,
  type Requests,
  type Vectors,
} from '@newsloom/core';
import {
  ClickCounts,
  Count,
  countIn,
  Field,
  HALF_LIVES,
  HOUR,
  logLift,
  type CountsSnapshot,
} from './click-counts';
import { CONTENT_SIGNALS } from './content-signals';
import { Trails, type Trail, type TrailsSnapshot } from './trails';

/** The first few are left for the content model. */
export const SIGNALS = CONTENT_SIGNALS + 20 + 3 * HALF_LIVES.length;
/** The two longest half-lives. */
const [HOURS, DAYS] = [HALF_LIVES.length - 2, HALF_LIVES.length - 1];
/** What never happened counts as this long ago, and so does anything older. */
const LONG_AGO = 30 * 24 * HOUR;
const MINUTE = HOUR / 60;
/** A reader's share of clicks in a category is taken over this many of the latest, and over a few. */
const CLICKS = { many: 200, few: 5 };

export interface SignalsSnapshot {
  counts: CountsSnapshot;
  sections: CountsSnapshot;
  shown: TrailsSnapshot;
  clicked: TrailsSnapshot;
}

function logMinutes(elapsed: number): number {
  return Math.log1p(Math.max(0, elapsed < LONG_AGO ? elapsed : LONG_AGO) / MINUTE);
}

/** For each of the `wanted` articles that is in the trail: how often, and when last. */
function findIn(
  { articles, times }: Trail,
  wanted: Set<number>,
): Map<number, { count: number; time: number }> {
  const found = new Map<number, { count: number; time: number }>();
  for (let at = 0; at < articles.length; at++)
    if (wanted.has(articles[at]))
      found.set(articles[at], { count: 1 + (found.get(articles[at])?.count ?? 0), time: times[at] });
  return found;
}

function categoryShares({ offsets, values }: Lists, clicks: Int32Array): Map<number, number> {
  const shares = new Map<number, number>();
  for (const article of clicks)
    for (let at = offsets[article]; at < offsets[article + 1]; at++)
      shares.set(values[at], (shares.get(values[at]) ?? 0) + 1 / clicks.length);
  return shares;
}

/** All that live feedback says of a candidate. */
export class Signals {
  private readonly counts: ClickCounts = new ClickCounts();
  /** The same by subcategory, which says something of an article that nobody has seen yet. */
  private readonly sections: ClickCounts = new ClickCounts();
  private readonly shown: Trails = new Trails('shown');
  private readonly clicked: Trails = new Trails('clicked');

  constructor(public articles: Articles) {}

  observe(feedback: Feedback): void {
    for (const store of [this.counts, this.shown, this.clicked]) store.add(feedback);
    const [shown, clicked] = [feedback.shown, feedback.clicked].map((articles) =>
      articles.map((article) => this.sectionOf(article)),
    );
    this.sections.add({ ...feedback, shown, clicked });
  }

  forget(reader: number): void {
    for (const trails of [this.shown, this.clicked]) trails.forget(reader);
  }

  /** Each history, followed by the observed clicks that it lacks. */
  histories({ readers, histories }: Requests): Lists {
    const joined = new ListsBuilder();
    readers.forEach((reader, request) => {
      const [given, { articles }] = [listAt(histories, request), this.clicked.of(reader)];
      const known = new Set(articles.length > 0 ? given : []);
      for (const article of given) joined.push(article);
      for (const article of articles) if (known.size < known.add(article).size) joined.push(article);
      joined.endList();
    });
    return joined.build();
  }

  /** [candidates, SIGNALS] */
  of(requests: Requests): Vectors {
    const signals = zeroVectors(requests.candidates.values.length, SIGNALS);
    for (let request = 0; request < listCount(requests.candidates); request++)
      this.fill(signals, requests, request);
    return signals;
  }

  snapshot(): SignalsSnapshot {
    return {
      counts: this.counts.snapshot(),
      sections: this.sections.snapshot(),
      shown: this.shown.snapshot(),
      clicked: this.clicked.snapshot(),
    };
  }

  restore({ counts, sections, shown, clicked }: SignalsSnapshot): void {
    this.counts.restore(counts);
    this.sections.restore(sections);
    this.shown.restore(shown);
    this.clicked.restore(clicked);
  }

  private sectionOf(article: number): number {
    const { offsets, values } = this.articles.categories;
    return offsets[article + 1] > offsets[article] ? values[offsets[article + 1] - 1] : -1;
  }

  private fill(signals: Vectors, { readers, times, histories, candidates }: Requests, request: number): void {
    const { categories, entities, publishedAt } = this.articles;
    const [reader, now, history, own] = [
      readers[request],
      times[request],
      listAt(histories, request),
      listAt(candidates, request),
    ];
    const wanted = new Set(own);
    const seen = findIn(this.shown.of(reader), wanted);
    const read = new Set(history.filter((article) => wanted.has(article)));
    const [usual, lately] = [CLICKS.many, CLICKS.few].map((count) =>
      categoryShares(categories, history.subarray(-count)),
    );
    const sinceVisit = logMinutes(now - (this.shown.of(reader).times.at(-1) ?? NaN));
    const onOffer = categoryShares(categories, own);
    const named = new Set(selectLists(entities, history.subarray(-CLICKS.many)).values);
    own.forEach((article, place) => {
      const record = this.counts.at(article, now);
      const [category, subcategory] = listAt(categories, article);
      const sinceFirstShown = now - record[Field.FirstShown] || 0;
      const values = rowOf(signals, candidates.offsets[request] + place);
      let at = CONTENT_SIGNALS;
      values[at++] = logMinutes(
        Number.isNaN(publishedAt[article]) ? sinceFirstShown : now - publishedAt[article],
      );
      values[at++] = logMinutes(sinceFirstShown);
      values[at++] = logMinutes(now - record[Field.LastShown]);
      values[at++] = logMinutes(now - record[Field.LastClicked]);
      values[at++] = Math.log1p(seen.get(article)?.count ?? 0);
      values[at++] = logMinutes(now - (seen.get(article)?.time ?? NaN));
      values[at++] = Number(read.has(article));
      values[at++] = Math.sqrt(usual.get(category) ?? 0);
      values[at++] = Math.sqrt(usual.get(subcategory) ?? 0);
      values[at++] = Math.sqrt(lately.get(category) ?? 0);
      values[at++] = Number(listAt(entities, article).some((entity) => named.has(entity)));
      values[at++] = onOffer.get(category) ?? 0;
      values[at++] = Math.log1p(own.length * (onOffer.get(subcategory) ?? 0));
      values[at++] = sinceVisit;
      values[at++] = Math.log1p(history.length);
      values[at++] = Math.log(own.length);
      const section = this.sections.at(this.sectionOf(article), now);
      values[at++] = logLift(section, HOURS, 4);
      values[at++] = logLift(section, DAYS, 4);
      values[at++] = logLift(record, DAYS, 4);
      // High for an article that is shown in short lists, as the top of a page is.
      values[at++] = Math.log(
        (countIn(record, HOURS, Count.Expected) + 0.05) / (countIn(record, HOURS, Count.Exposures) + 1),
      );
      for (let scale = 0; scale < HALF_LIVES.length; scale++) {
        values[at++] = Math.log1p(countIn(record, scale, Count.Clicks));
        values[at++] = Math.log1p(countIn(record, scale, Count.Exposures));
        values[at++] = logLift(record, scale, 1);
      }
    });
  }
}
