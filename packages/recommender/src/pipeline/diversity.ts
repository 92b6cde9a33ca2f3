import { dot, listAt, rowOf, unitRows } from '@newsloom/core';
import { tokenize } from '@newsloom/text';
import type { Request, Reranker } from './stages';

/** The cosine between two places of a list: of the model's own vectors, or else of the sets of words and categories. */
async function similarityAmong(
  rows: number[],
  { model, catalogue, controls }: Request,
): Promise<(left: number, right: number) => number> {
  const { titles, categories } = catalogue.articles;
  if (model.vectors) {
    const unit = unitRows(await model.vectors.vectorsOf(Int32Array.from(rows), controls));
    return (left, right) => dot(rowOf(unit, left), rowOf(unit, right));
  }
  const terms = rows.map((row) => new Set([...tokenize(titles[row]), ...listAt(categories, row)]));
  return (left, right) =>
    terms[left].intersection(terms[right]).size / (Math.sqrt(terms[left].size * terms[right].size) || 1);
}

/**
 * Maximal marginal relevance (Carbonell and Goldstein, 1998). Each next article has the highest
 * (1 − diversity) · score − diversity · (its similarity to the nearest one chosen), with scores scaled from 0 to 1.
 * `content` is the model that says how similar two articles are.
 */
export const diversify =
  (diversity: number, content: Request['model']): Reranker =>
  async ({ rows, scores }, request) => {
    const similarity = await similarityAmong(rows, { ...request, model: content });
    const [best, worst] = [scores[0], scores[scores.length - 1]];
    const nearest = new Float64Array(rows.length);
    const remaining = new Set(rows.keys());
    const chosen: number[] = [];
    const worth = (index: number): number =>
      ((1 - diversity) * (scores[index] - worst)) / (best - worst || 1) - diversity * nearest[index];
    while (chosen.length < request.top && remaining.size > 0) {
      const next = remaining
        .values()
        .reduce((leader, index) => (worth(index) > worth(leader) ? index : leader));
      remaining.delete(next);
      chosen.push(next);
      for (const index of remaining) nearest[index] = Math.max(nearest[index], similarity(index, next));
    }
    const order = [...chosen, ...remaining];
    return { rows: order.map((index) => rows[index]), scores: order.map((index) => scores[index]) };
  };
