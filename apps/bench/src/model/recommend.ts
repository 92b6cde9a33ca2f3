import { quote } from '@newsloom/core';
import type { Recommendation } from '@newsloom/recommender';
import { progress } from '../progress';
import { oneLine } from '../text';
import { loadModel, type FromOptions } from './load';

export interface RecommendOptions extends FromOptions {
  history?: string[];
  reader?: string;
  like?: string;
  at?: string;
  top: number;
  candidates?: string[];
  category?: string[];
  maxAge?: number;
  diversity?: number;
  explain?: boolean;
  json?: boolean;
}

function linesOf(
  {
    id,
    title,
    score,
    probability,
    explanation,
  }: Omit<Recommendation, 'probability'> & { probability?: number },
  index: number,
): string[] {
  const figure =
    probability === undefined || Number.isNaN(probability)
      ? score.toFixed(3)
      : `${(100 * probability).toFixed(1)}%`;
  const reasons = explanation?.reasons ?? [];
  return [
    `${String(index + 1).padStart(3)}  ${figure.padStart(6)}  ${id}  ${title}`,
    ...reasons.map((reason) => `${' '.repeat(13)}${reason}`),
  ];
}

export async function recommend(options: RecommendOptions): Promise<void> {
  const { reader, history, like, candidates, diversity, explain } = options;
  const { model } = await loadModel(options);
  if (reader !== undefined && !history && !model.hasReader(reader))
    progress.say(`The model knows no reader ${quote(reader)}, so these are for a new one.`);
  const filters = {
    at: options.at,
    top: options.top,
    maxAgeHours: options.maxAge,
    categories: options.category,
  };
  const articles = await (like === undefined
    ? model.recommend({ ...filters, reader, history, candidates, diversity, explain })
    : model.similar({ ...filters, article: like }));
  if (articles.length === 0) progress.say('No article passes the filters.');
  if (options.json) console.log(JSON.stringify({ articles }, null, 2));
  else for (const line of articles.flatMap(linesOf)) console.log(oneLine(line));
}
