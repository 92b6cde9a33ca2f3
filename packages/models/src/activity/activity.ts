import { listAt, range, type Articles, type Eligibility, type Feedback } from '@newsloom/core';
import {
  BY_CLICKS,
  BY_EXPOSURES,
  BY_FIRST_SHOWN,
  ClickCounts,
  HOUR,
  type CountsSnapshot,
} from './click-counts';
import { DelayedFeedback } from './delayed-feedback';
import { ReaderLog, type ReaderLogSnapshot } from './reader-log';
import { Timeline } from './timeline';

/** How many of the latest are kept: of each reader's articles, and of each article's readers. */
const MAX_KEPT = { shown: 400, clicked: 100, audience: 60 };
/** The popular candidates lead in one of these: clicks over 1 and 6 hours, and exposures over 12 minutes and 6 hours. */
const POPULAR_ORDERS = [BY_CLICKS[1], BY_CLICKS[2], BY_EXPOSURES[0], BY_EXPOSURES[2]];

/** All that is known of clicks and exposures at one time. */
export interface ActivityView {
  counts: ClickCounts;
  /** The same by subcategory, which says something of an article that nobody has seen yet. */
  sections: ClickCounts;
  shown: ReaderLog;
  clicked: ReaderLog;
  /** The other way round: for each article, the readers who clicked it. */
  audience: ReaderLog;
}

export type ActivitySnapshot = Record<'counts' | 'sections', CountsSnapshot> &
  Record<'shown' | 'clicked' | 'audience', ReaderLogSnapshot>;

export interface ActivityOptions {
  delaySeconds?: number;
  /** Keeps the articles' counts alone. */
  countsOnly?: boolean;
}

/** What a reader was shown or clicked this long before the latest feedback no longer counts. */
export const ACTIVE_SPAN = 14 * 24 * HOUR;

function viewOver(base?: ActivityView): ActivityView {
  const counts = new ClickCounts(base?.counts);
  const horizon = (): number => counts.latest - ACTIVE_SPAN;
  return {
    counts,
    sections: new ClickCounts(base?.sections),
    shown: new ReaderLog(MAX_KEPT.shown, horizon, base?.shown),
    clicked: new ReaderLog(MAX_KEPT.clicked, horizon, base?.clicked),
    audience: new ReaderLog(MAX_KEPT.audience, horizon, base?.audience),
  };
}

/** What live scorers and sources read. It is a function of the events and their own times, whatever order they came in. */
export class Activity {
  /** Recorded feedback whose delay has not passed yet. */
  readonly delayed: DelayedFeedback;
  /** Feedback from this time on leaves the usual number of clicks for an impression as it is. */
  clickRateFixedAt: number = Infinity;
  private readonly settled: ActivityView = viewOver();
  /** Each article's subcategory, or else its category, or -1. */
  private readonly sections: number[] = [];
  private readonly timeline: Timeline;
  /** The settled activity with the oldest `count` of the delayed feedback, as the latest query saw it. */
  private preview?: { view: ActivityView; count: number };

  constructor(
    public articles: Articles,
    private readonly options: ActivityOptions = {},
  ) {
    this.delayed = new DelayedFeedback((feedback) => this.settle(feedback), options.delaySeconds);
    this.timeline = new Timeline(articles);
    this.update(articles, range(articles.ids.length));
  }

  sectionOf(article: number): number {
    return this.sections[article];
  }

  /** Takes feedback that is due, from a log in order of time. */
  observe(feedback: Feedback): void {
    this.settle(feedback);
    if (feedback.time >= this.clickRateFixedAt) return;
    for (const counts of [this.settled.counts, this.settled.sections]) counts.learnClickRate(feedback);
  }

  /** Takes feedback in any order. It counts once its delay has passed. */
  record(feedback: Feedback): void {
    this.delayed.add(feedback);
    this.preview = undefined;
  }

  /** The activity as a query at `time` sees it. Nothing changes, and nothing that has been released is taken back. */
  at(time: number): ActivityView {
    const { delayed } = this;
    if (!delayed.due(time)) return this.settled;
    if (!this.preview || !delayed.due(time, this.preview.count - 1))
      this.preview = { view: viewOver(this.settled), count: 0 };
    const { preview } = this;
    for (let feedback; (feedback = delayed.due(time, preview.count)); preview.count++)
      this.addTo(preview.view, feedback);
    return preview.view;
  }

  /** When an article was published, or else first shown, as far as is known at `time`; NaN for neither. */
  appearedAt(article: number, time: number): number {
    const published = this.articles.publishedAt[article];
    return Number.isNaN(published) ? this.at(time).counts.firstShown(article) : published;
  }

  /** The `count` eligible articles that appeared last, the newest first. */
  newest(time: number, count: number, isEligible: Eligibility): number[] {
    const { ids, publishedAt } = this.articles;
    const dated = this.timeline.newest(time, count, isEligible);
    const isUndated = (row: number): boolean => Number.isNaN(publishedAt[row]) && isEligible(row);
    const undated = this.timeline.hasUndated
      ? this.at(time).counts.leaders(BY_FIRST_SHOWN, ids, count, isUndated)
      : [];
    if (dated.length === 0 || undated.length === 0) return dated.length > 0 ? dated : undated;
    return [...dated, ...undated]
      .sort((left, right) => this.appearedAt(right, time) - this.appearedAt(left, time))
      .slice(0, count);
  }

  /** The articles that are most clicked and most shown of late: `count` in each of four orders, which overlap. */
  popular(time: number, count: number, isEligible: Eligibility): number[] {
    const { counts } = this.at(time);
    return POPULAR_ORDERS.flatMap((order) => counts.leaders(order, this.articles.ids, count, isEligible));
  }

  /** An article that changes its section takes its counts along. */
  update(articles: Articles, rows: Int32Array): void {
    const { counts, sections } = this.settled;
    this.articles = articles;
    this.timeline.update(articles, rows);
    for (const row of rows) {
      const [from, to] = [this.sections[row], listAt(articles.categories, row).at(-1) ?? -1];
      this.sections[row] = to;
      if (from === to || this.options.countsOnly || Number.isNaN(counts.firstShown(row))) continue;
      sections.merge(from, counts.at(row, -Infinity), -1);
      sections.merge(to, counts.at(row, -Infinity), 1);
    }
    this.preview = undefined;
  }

  /** What the reader added to the counts stays, under no name. */
  forget(reader: number): void {
    for (const log of [this.settled.shown, this.settled.clicked, this.delayed]) log.forget(reader);
    this.settled.audience.anonymise(reader);
    this.preview = undefined;
  }

  /** Frees what no longer counts. */
  compact(): void {
    for (const log of [this.settled.shown, this.settled.clicked, this.settled.audience]) log.compact();
    this.preview = undefined;
  }

  /** Without the delayed feedback. */
  snapshot(): ActivitySnapshot {
    return Object.fromEntries(
      Object.entries(this.settled).map(([key, part]) => [key, part.snapshot()]),
    ) as ActivitySnapshot;
  }

  restore(snapshot: Partial<ActivitySnapshot>): this {
    for (const [key, part] of Object.entries(snapshot))
      this.settled[key as keyof ActivityView].restore(part as never);
    return this;
  }

  private settle(feedback: Feedback): void {
    this.addTo(this.settled, feedback);
    this.preview = undefined;
  }

  private addTo(view: ActivityView, feedback: Feedback): void {
    view.counts.add(feedback);
    if (this.options.countsOnly) return;
    const { reader, time, shown, clicked } = feedback;
    const toSection = (article: number): number => this.sections[article];
    view.sections.add({ reader, time, shown: shown.map(toSection), clicked: clicked.map(toSection) });
    view.shown.add(reader, shown, time);
    view.clicked.add(reader, clicked, time);
    for (const article of clicked) view.audience.add(article, Int32Array.of(reader), time);
  }
}
