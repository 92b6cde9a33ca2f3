import { sharedCount, titleWordsOf, type WordSimilarity } from '@newsloom/models';
import type { Reranker } from './stages';

/** Two articles tell one story if their titles share this much of their words (the Jaccard index), or their texts have this cosine. */
const SAME_STORY = 0.8;
/** A shorter text may be mostly a notice that many articles carry. */
const MIN_WORDS = 40;

function isSameStory(left: Int32Array, right: Int32Array): boolean {
  if (left.length < SAME_STORY * right.length || right.length < SAME_STORY * left.length) return false;
  const shared = sharedCount(left, right);
  return shared > 0 && shared >= SAME_STORY * (left.length + right.length - shared);
}

/** Keeps the best article of each story, and none of a story among `read`. Once `count` are found, only `wanted` is looked at. */
export const oneForEachStory =
  (text: WordSimilarity, read: ArrayLike<number>, count: number, wanted?: number): Reranker =>
  ({ rows, scores }, { catalogue: { articles } }) => {
    const titles = titleWordsOf(articles);
    const told = Array.from(read);
    const toldTitles = told.map((row) => titles.of(row));
    const isLong = (row: number): boolean =>
      (articles.bodies?.[row] || articles.abstracts?.[row] || '').length > 5 * MIN_WORDS &&
      text.sizeOf(row) >= MIN_WORDS;
    const kept: number[] = [];
    for (const [index, row] of rows.entries()) {
      if (kept.length >= count && row !== wanted) continue;
      const words = titles.of(row);
      if (
        toldTitles.some((other) => isSameStory(words, other)) ||
        (isLong(row) && text.closest(row, told) >= SAME_STORY)
      )
        continue;
      told.push(row);
      toldTitles.push(words);
      kept.push(index);
    }
    return { rows: kept.map((index) => rows[index]), scores: kept.map((index) => scores[index]) };
  };
