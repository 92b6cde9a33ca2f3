import { listAt } from '@newsloom/core';
import { sectionsOf } from '@newsloom/datasets';
import { Count, countIn, HOUR, type Evidence } from '@newsloom/models';
import type { Request } from '../pipeline/stages';
import type { GraphPath } from './graph-path';

export interface Details {
  /** The past clicks that weighed most. `weight` is how far the score falls without one. */
  clicks: { id: string; title: string; weight: number }[];
  /** The words of a topic that the article shares with one of those clicks. */
  topic?: string[];
  path?: GraphPath;
  /** A semantic model's concepts, or paths of them. */
  concepts?: string[];
  /** For a live model or a new reader: its recent clicks, with older ones counting less. */
  recentClicks?: number;
}

const MAX_REASONS = 3;
/** A group of signals is a reason if it did at least this share of what the strongest did. */
const MIN_SHARE = 0.15;
/** What a sentence needs in order to be true. */
const MIN = { clicks: 2, exposures: 5, categoryShare: 0.15, categoryClicks: 2 };
const [LAST_HOUR, LAST_DAYS] = [1, 3];

/** For each group of signals, what it says of the article in a reader's words, if that is true. */
function sentencesFor(
  { catalogue: { articles }, activity, time, history }: Request,
  article: number,
  click: string | undefined,
): Record<string, string | false | undefined> {
  const record = activity.at(time).counts.at(article, time);
  const hours = (time - activity.appearedAt(article, time)) / HOUR;
  const [category] = listAt(articles.categories, article);
  const inCategory = history.filter(
    (row) => category !== undefined && listAt(articles.categories, row)[0] === category,
  ).length;
  const because = click && `Because you read “${click}”`;
  return {
    content: because,
    similarity: because,
    categories:
      inCategory >= Math.max(MIN.categoryClicks, MIN.categoryShare * history.length) &&
      `You often read ${sectionsOf(articles, article)[0]}`,
    age: hours <= 1 ? 'New in the last hour' : hours <= 24 && `New in the last ${Math.ceil(hours)} hours`,
    clicks:
      countIn(record, LAST_HOUR, Count.Clicks) >= MIN.clicks
        ? 'Much read in the last hour'
        : countIn(record, LAST_DAYS, Count.Clicks) >= MIN.clicks && 'Much read lately',
    exposures: countIn(record, LAST_HOUR, Count.Exposures) >= MIN.exposures && 'Featured in the last hour',
    'co-clicks': history.length > 0 && 'Read by others who read what you did',
  };
}

/** A ranker's reasons follow its evidence. Any other model's are what it has to go by: the clicks, and live counts. */
export function reasonsFor(
  request: Request,
  article: number,
  { clicks, path, concepts = [] }: Details,
  evidence?: Evidence,
): string[] {
  const click = request.catalogue.articles.titles[evidence?.nearestClick ?? -1] || clicks[0]?.title;
  const sentences = sentencesFor(request, article, click);
  const contributions = Object.entries(
    evidence?.contributions ?? { content: 1, clicks: Number(request.model.live !== undefined) },
  );
  contributions.sort(([, left], [, right]) => right - left);
  const strongest = contributions.find(([group]) => sentences[group])?.[1] ?? 0;
  const reasons = contributions
    .filter(([, weight]) => weight > 0 && weight >= MIN_SHARE * strongest)
    .flatMap(([group]) => [
      sentences[group],
      ...(group === 'content'
        ? [path?.sentence, concepts.length > 0 && `About ${concepts.slice(0, 3).join(', ')}`]
        : []),
    ]);
  return [...new Set(reasons.filter((reason): reason is string => Boolean(reason)))].slice(0, MAX_REASONS);
}
