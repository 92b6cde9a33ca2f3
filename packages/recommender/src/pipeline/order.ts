import { topIndices, type Articles, type Shortlist } from '@newsloom/core';
import type { Request } from './stages';

/** The newer article first, and undated ones last. Rows follow the order of arrival, so the id decides between equal dates. */
function newestFirst({ publishedAt, ids }: Articles, left: number, right: number): number {
  const [isLeftDated, isRightDated] = [!Number.isNaN(publishedAt[left]), !Number.isNaN(publishedAt[right])];
  if (!isLeftDated || !isRightDated) return Number(isRightDated) - Number(isLeftDated) || left - right;
  return publishedAt[right] - publishedAt[left] || (ids[left] < ids[right] ? -1 : 1);
}

/** The `count` best. Articles with equal scores are ordered by how much they are trending, and then by date. */
export function bestOf(
  { popularity, catalogue }: Request,
  rows: ArrayLike<number>,
  scores: ArrayLike<number>,
  count: number,
): Shortlist {
  const best = topIndices(
    scores,
    count,
    undefined,
    (left, right) =>
      popularity(rows[right]) - popularity(rows[left]) ||
      newestFirst(catalogue.articles, rows[left], rows[right]),
  );
  return { rows: best.map((index) => rows[index]), scores: best.map((index) => scores[index]) };
}
