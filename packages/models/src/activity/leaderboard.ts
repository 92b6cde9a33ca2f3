/** How many leaders are kept. */
const MAX_LEADERS = 400;

export interface Leader {
  article: number;
  key: number;
}

/** The articles with the highest keys, kept up to date in time that follows the changes. A key may only rise. */
export class Leaderboard {
  /** The articles whose keys have changed since `leaders` was sorted. */
  readonly changed: Set<number>;

  constructor(
    private readonly keyOf: (article: number) => number,
    private readonly ids: readonly string[],
    private leaders: Leader[],
    changed: Iterable<number>,
  ) {
    this.changed = new Set(changed);
  }

  /** The best first. Rows follow the order of arrival, so the id decides between equal keys. */
  sorted(articles: Iterable<number>, others: Leader[] = []): Leader[] {
    const { ids, keyOf } = this;
    return [...others, ...Array.from(articles, (article) => ({ article, key: keyOf(article) }))]
      .filter(({ key }) => key > -Infinity)
      .sort((left, right) => right.key - left.key || (ids[left.article] < ids[right.article] ? -1 : 1));
  }

  current(): Leader[] {
    const { changed } = this;
    if (changed.size > 0) {
      const unchanged = this.leaders.filter(({ article }) => !changed.has(article));
      this.leaders = this.sorted(changed, unchanged).slice(0, MAX_LEADERS);
      changed.clear();
    }
    return this.leaders;
  }

  /** The first `count` that are eligible. Where the leaders have too few, it goes through `all`. */
  top(count: number, isEligible: (article: number) => boolean, all: () => number[]): number[] {
    const leaders = this.current();
    const found: number[] = [];
    for (let place = 0; place < leaders.length && found.length < count; place++)
      if (isEligible(leaders[place].article)) found.push(leaders[place].article);
    if (found.length === count || leaders.length < MAX_LEADERS) return found;
    return this.sorted(all().filter(isEligible))
      .slice(0, count)
      .map(({ article }) => article);
  }
}
