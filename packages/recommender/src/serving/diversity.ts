import {
  dot,
  listAt,
  rowOf,
  unitRows,
  type Articles,
  type Controls,
  type Recommender,
  type Shortlist,
} from '@newsloom/core';
import { tokenize } from '@newsloom/text';

/** Between two places of a shortlist. */
type Similarity = (left: number, right: number) => number;

/** The cosine of the model's own vectors, or else of the sets of words and categories. */
export async function similarityAmong(
  rows: number[],
  model: Recommender,
  { titles, categories }: Articles,
  controls: Controls,
): Promise<Similarity> {
  const vectors = await model.vectorsOf?.(Int32Array.from(rows), controls);
  if (vectors) {
    const unit = unitRows(vectors);
    return (left, right) => dot(rowOf(unit, left), rowOf(unit, right));
  }
  const terms = rows.map((row) => new Set([...tokenize(titles[row]), ...listAt(categories, row)]));
  return (left, right) =>
    [...terms[left]].filter((term) => terms[right].has(term)).length /
    (Math.sqrt(terms[left].size * terms[right].size) || 1);
}

/**
 * Maximal marginal relevance (Carbonell and Goldstein, 1998). Each next article has the highest
 * (1 − diversity) · score − diversity · (its similarity to the nearest one chosen), with scores scaled from 0 to 1.
 */
export function diversify(
  { rows, scores }: Shortlist,
  count: number,
  diversity: number,
  similarity: Similarity,
): Shortlist {
  const [best, worst] = [scores[0], scores[scores.length - 1]];
  const nearest = new Float64Array(rows.length);
  const left = new Set(rows.keys());
  const chosen: number[] = [];
  const worth = (at: number): number =>
    ((1 - diversity) * (scores[at] - worst)) / (best - worst || 1) - diversity * nearest[at];
  while (chosen.length < count && left.size > 0) {
    const next = [...left].reduce((leader, at) => (worth(at) > worth(leader) ? at : leader));
    left.delete(next);
    chosen.push(next);
    for (const at of left) nearest[at] = Math.max(nearest[at], similarity(at, next));
  }
  return { rows: chosen.map((at) => rows[at]), scores: chosen.map((at) => scores[at]) };
}
