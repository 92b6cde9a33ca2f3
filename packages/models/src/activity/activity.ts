import { listAt, range, type Articles, type Feedback } from '@newsloom/core';
import { ClickCounts, type CountsSnapshot } from './click-counts';
import { DelayedFeedback } from './delayed-feedback';
import { ReaderLog, type ReaderLogSnapshot } from './reader-log';

/** How many of each reader's latest articles are kept. */
const MAX_KEPT = { shown: 400, clicked: 100 };

/** All that is known of clicks and exposures at one time. */
export interface ActivityView {
  counts: ClickCounts;
  /** The same by subcategory, which says something of an article that nobody has seen yet. */
  sections: ClickCounts;
  shown: ReaderLog;
  clicked: ReaderLog;
}

export interface ActivitySnapshot {
  counts: CountsSnapshot;
  sections: CountsSnapshot;
  shown: ReaderLogSnapshot;
  clicked: ReaderLogSnapshot;
}

function viewOver(base?: ActivityView): ActivityView {
  return {
    counts: new ClickCounts(base?.counts),
    sections: new ClickCounts(base?.sections),
    shown: new ReaderLog(MAX_KEPT.shown, base?.shown),
    clicked: new ReaderLog(MAX_KEPT.clicked, base?.clicked),
  };
}

/** What live scorers and sources read. It is a function of the events and their own times, whatever order they came in. */
export class Activity {
  /** Recorded feedback whose delay has not passed yet. */
  readonly delayed: DelayedFeedback;
  private readonly settled: ActivityView = viewOver();
  /** Each article's subcategory, or else its category, or -1. */
  private readonly sections: number[] = [];
  /** The settled activity with the oldest `count` of the delayed feedback, as the latest query saw it. */
  private preview?: { view: ActivityView; count: number };

  /** Without `articles`, only the articles' counts are kept. */
  constructor(
    delaySeconds?: number,
    private readonly articles?: Articles,
  ) {
    this.delayed = new DelayedFeedback((feedback) => this.settle(feedback), delaySeconds);
    if (articles) this.update(articles, range(articles.ids.length));
  }

  sectionOf(article: number): number {
    return this.sections[article];
  }

  /** Takes feedback that is due, from a log in order of time. */
  observe(feedback: Feedback): void {
    this.settle(feedback);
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

  /** An article that changes its section takes its counts along. */
  update({ categories }: Articles, rows: Int32Array): void {
    const { counts, sections } = this.settled;
    for (const row of rows) {
      const [from, to] = [this.sections[row], listAt(categories, row).at(-1) ?? -1];
      this.sections[row] = to;
      if (from === to || Number.isNaN(counts.firstShown(row))) continue;
      sections.merge(from, counts.at(row, -Infinity), -1);
      sections.merge(to, counts.at(row, -Infinity), 1);
    }
    this.preview = undefined;
  }

  /** What the reader added to the counts stays, under no name. */
  forget(reader: number): void {
    for (const log of [this.settled.shown, this.settled.clicked, this.delayed]) log.forget(reader);
    this.preview = undefined;
  }

  /** Without the delayed feedback. */
  snapshot(): ActivitySnapshot {
    const { counts, sections, shown, clicked } = this.settled;
    return {
      counts: counts.snapshot(),
      sections: sections.snapshot(),
      shown: shown.snapshot(),
      clicked: clicked.snapshot(),
    };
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
    if (!this.articles) return;
    const { reader, time, shown, clicked } = feedback;
    const toSection = (article: number): number => this.sections[article];
    view.sections.add({ reader, time, shown: shown.map(toSection), clicked: clicked.map(toSection) });
    view.shown.add(reader, shown, time);
    view.clicked.add(reader, clicked, time);
  }
}
