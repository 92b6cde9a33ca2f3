import { range } from '@newsloom/core';
import { titleWordsOf, type WordSimilarity } from '@newsloom/models';
import { bestOf } from './order';
import type { CandidateSource } from './stages';

/**
 * Joins a source of similar articles that goes by titles with the cosine of whole texts. That counts for the share of the
 * article's words that its title lacks, so with a body it decides, and for a title alone nothing changes.
 */
export const withText =
  (byTitle: CandidateSource, text: WordSimilarity): CandidateSource =>
  async (request, isEligible) => {
    const { history, catalogue, poolSize } = request;
    const { ids, abstracts, bodies } = catalogue.articles;
    const [article] = history;
    if (!abstracts?.[article] && !bodies?.[article]) return byTitle(request, isEligible);
    const share = Math.max(
      0,
      1 - titleWordsOf(catalogue.articles).of(article).length / (text.sizeOf(article) || 1),
    );
    const all = range(ids.length).filter(isEligible);
    const byText = new Set(bestOf(request, all, text.cosines(history, all, [1])[0], poolSize).rows);
    const titleScores = new Map<number, number>();
    for (const test of [isEligible, (row: number) => byText.has(row)]) {
      const list = await byTitle(request, test);
      if ('rows' in list) list.rows.forEach((row, index) => titleScores.set(row, list.scores[index]));
    }
    const rows = [...titleScores.keys()];
    const [cosines] = text.cosines(history, rows, [1]);
    return {
      rows,
      scores: rows.map((row, index) => share * cosines[index] + (1 - share) * (titleScores.get(row) ?? 0)),
    };
  };
