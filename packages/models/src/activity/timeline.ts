import { range, type Articles } from '@newsloom/core';

/** The dated articles, in order of publication. */
export class Timeline {
  /** Oldest first. It is sorted when it is first needed. */
  private rows?: number[];
  private count: number = 0;

  constructor(private articles: Articles) {}

  /** An article without a title is never served, and does not count. */
  hasUndated: boolean = false;

  /** The articles at `rows` are new or have changed. */
  update(articles: Articles, changed: Int32Array): void {
    this.articles = articles;
    this.hasUndated ||= changed.some(
      (row) => Number.isNaN(articles.publishedAt[row]) && articles.titles[row] !== '',
    );
    if (!this.rows) return;
    const replaced = new Set(changed.filter((row) => row < this.count));
    const rows = replaced.size > 0 ? this.rows.filter((row) => !replaced.has(row)) : this.rows;
    for (const row of changed.filter((row) => !Number.isNaN(articles.publishedAt[row])).sort(this.compare))
      rows.splice(rows.findLastIndex((other) => this.compare(other, row) < 0) + 1, 0, row);
    [this.rows, this.count] = [rows, articles.ids.length];
  }

  /** The latest `count` eligible articles that were published by `time`, the newest first. */
  newest(time: number, count: number, isEligible: (article: number) => boolean): number[] {
    const { publishedAt, ids } = this.articles;
    if (!this.rows)
      [this.rows, this.count] = [
        [
          ...range(ids.length)
            .filter((row) => !Number.isNaN(publishedAt[row]))
            .sort(this.compare),
        ],
        ids.length,
      ];
    const { rows } = this;
    let [end, above] = [0, rows.length];
    while (end < above) {
      const middle = (end + above) >>> 1;
      if (publishedAt[rows[middle]] <= time) end = middle + 1;
      else above = middle;
    }
    const found: number[] = [];
    while (end-- > 0 && found.length < count) if (isEligible(rows[end])) found.push(rows[end]);
    return found;
  }

  /** Rows follow the order of arrival, so the id decides between equal dates. */
  private readonly compare = (left: number, right: number): number => {
    const { publishedAt, ids } = this.articles;
    return publishedAt[left] - publishedAt[right] || (ids[left] < ids[right] ? 1 : -1);
  };
}
