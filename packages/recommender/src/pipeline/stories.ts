import { sharedCount, titleWordsOf } from '@newsloom/models';
import type { Reranker } from './stages';

/** Two titles tell one story if they share this much of their words together (the Jaccard index). */
const SAME_STORY = 0.8;

function isSameStory(left: Int32Array, right: Int32Array): boolean {
  if (left.length < SAME_STORY * right.length || right.length < SAME_STORY * left.length) return false;
  const shared = sharedCount(left, right);
  return shared > 0 && shared >= SAME_STORY * (left.length + right.length - shared);
}

/** Keeps the best article of each story, and none of a story among `read`. Once `count` are found, only `wanted` is looked at. */
export const oneForEachStory =
  (read: ArrayLike<number>, count: number, wanted?: number): Reranker =>
  ({ rows, scores }, { catalogue }) => {
    const titles = titleWordsOf(catalogue.articles);
    const told = Array.from(read, (row) => titles.of(row));
    const kept: number[] = [];
    for (let index = 0; index < rows.length; index++) {
      if (kept.length >= count && rows[index] !== wanted) continue;
      const words = titles.of(rows[index]);
      if (told.some((other) => isSameStory(words, other))) continue;
      told.push(words);
      kept.push(index);
    }
    return { rows: kept.map((index) => rows[index]), scores: kept.map((index) => scores[index]) };
  };
