import { topIndices, type Articles, type Eligibility } from '@newsloom/core';
import { sharedCount, titleWordsOf, type WordCounts } from '@newsloom/models';
import { promote } from './freshness';
import { similarArticles } from './sources';
import type { CandidateSource, Request, Stages } from './stages';

/** In a large catalogue, the text embedders learn no word that fewer titles have. */
const [MIN_COUNT, LARGE_CATALOGUE] = [3, 10_000];
/** A title of new words alone still has its category and entities. */
const MAX_NEW_SHARE = 0.8;
/** A follow-up shares this much of its new words with one of the latest clicks. A list has room for a few. */
const FOLLOW_UPS = { cosine: 0.5, clicks: 10, count: 2 };
/** Of a word's articles, the latest are looked at. */
const MAX_PER_WORD = 200;
const NONE = new Int32Array();

/** The words that no model has learned, in the articles that came after training. News is about new names. */
export class NewWords {
  private readonly wordsOf: Map<number, Int32Array> = new Map();
  private readonly articlesWith: Map<number, Set<number>> = new Map();
  private frequencyOf?: (word: number) => number;
  /** The articles that are new or have changed, and are not indexed yet. */
  private readonly waiting: Set<number>;

  /** `known` are the words of the titles that training saw, and `later` the other articles. */
  constructor(
    private readonly articles: Articles,
    readonly known: WordCounts,
    later: Iterable<number>,
  ) {
    this.waiting = new Set(later);
  }

  update(rows: Iterable<number>): void {
    for (const row of rows) this.waiting.add(row);
  }

  /** Puts articles that follow up a new name of the reader's latest clicks first. */
  followUpStages({ history }: Request, isEligible: Eligibility): Partial<Stages> {
    const matches = Array.from(history.subarray(-FOLLOW_UPS.clicks)).flatMap((click) => [
      ...this.matches(click, isEligible),
    ]);
    const rows = new Set(matches.filter(([, cosine]) => cosine >= FOLLOW_UPS.cosine).map(([row]) => row));
    if (rows.size === 0) return {};
    const first = (list: number[]): number[] =>
      list.filter((row) => rows.has(row)).slice(0, FOLLOW_UPS.count);
    return {
      sources: [() => [...rows]],
      rerankers: [(list) => promote(list, Set.prototype.has.bind(new Set(first(list.rows))))],
    };
  }

  /** Similarity as if each vector went on with its new words: √((1 − u)(1 − v)) · the model's + √(uv) · theirs, for the shares u and v of new words. */
  readonly similar: CandidateSource = async (request, isEligible) => {
    const [article] = request.history;
    const matches = this.matches(article, isEligible);
    const scores = new Map<number, number>();
    const lists = [await similarArticles(request, isEligible)];
    // New words lower the scores of later articles, so the best of the others are needed too.
    if (lists[0].rows.some((row) => this.shareOf(row) > 0))
      lists.push(await similarArticles(request, (row) => this.shareOf(row) === 0 && isEligible(row)));
    if (matches.size > 0)
      lists.push(await similarArticles({ ...request, poolSize: matches.size }, (row) => matches.has(row)));
    const u = this.shareOf(article);
    for (const list of lists)
      list.rows.forEach((row, index) => {
        const v = this.shareOf(row);
        scores.set(
          row,
          Math.sqrt((1 - u) * (1 - v)) * list.scores[index] + Math.sqrt(u * v) * (matches.get(row) ?? 0),
        );
      });
    return { rows: [...scores.keys()], scores: [...scores.values()] };
  };

  private shareOf(row: number): number {
    const count = this.wordsOf.get(row)?.length;
    return count ? Math.min(MAX_NEW_SHARE, count / titleWordsOf(this.articles).of(row).length) : 0;
  }

  /** The eligible articles that share a new word with one, and the cosine of their new words. */
  private matches(article: number, isEligible: Eligibility): Map<number, number> {
    this.index();
    const words = this.wordsOf.get(article) ?? NONE;
    const found = new Map<number, number>();
    for (const word of words) {
      const rows = [...(this.articlesWith.get(word) ?? [])].filter(isEligible);
      const dates = rows.map((row) => this.articles.publishedAt[row] || 0);
      for (const row of topIndices(dates, MAX_PER_WORD).map((index) => rows[index])) {
        const other = this.wordsOf.get(row) ?? NONE;
        found.set(row, sharedCount(words, other) / Math.sqrt(words.length * other.length));
      }
    }
    return found;
  }

  private index(): void {
    if (this.waiting.size === 0) return;
    const titles = titleWordsOf(this.articles);
    const frequencyOf = (this.frequencyOf ??= titles.frequencies(this.known));
    const minCount = this.known.titles < LARGE_CATALOGUE ? 1 : MIN_COUNT;
    for (const row of this.waiting) {
      for (const word of this.wordsOf.get(row) ?? NONE) this.articlesWith.get(word)?.delete(row);
      const words = titles.of(row).filter((word) => frequencyOf(word) < minCount);
      this.wordsOf.set(row, words);
      for (const word of words) this.articlesWith.getOrInsertComputed(word, () => new Set()).add(row);
    }
    this.waiting.clear();
  }
}
