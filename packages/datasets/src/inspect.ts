import { isZero, labelsAt, listAt, range, rowOf, type Dataset, type Impressions } from '@newsloom/core';
import { tokenize } from '@newsloom/text';
import { describeSplit, type Split, type SplitSizes } from './split';
import { countTestCases, type TestCounts } from './test-counts';

export interface Inspection {
  /** The NRTEH paper's Table 1. */
  readers: number;
  articles: number;
  impressions: number;
  wordsPerTitle: number;
  entitiesPerTitle: number;
  triples: number;
  clicks: number;
  /** Articles shown; null where the negatives were sampled. */
  exposures: number | null;
  likes: number;
  dislikes: number;
  /** ISO times; null for a log without any. */
  from: string | null;
  to: string | null;
  /** Null where there are too few impressions to split. */
  split: SplitSizes | null;
  test: TestCounts | null;
  /** Shares: of titles that have an entity, and of those mentions whose entity has triples, a vector or a label. */
  coverage: Record<'titles' | 'graph' | 'vectors' | 'labels', number>;
  /** Ranking each impression in the log's own order gives this AUC. */
  positionAuc: number | null;
  suspicions: string[];
}

/** Position is reported where its AUC is this far from a half, and by more than four standard errors. */
const MIN_POSITION_EFFECT = 0.02;

function scanLogs(
  parts: Impressions[],
): Record<'clicks' | 'repeats' | 'doubled' | 'unranked' | 'ranked' | 'aucs', number> {
  const counts = { clicks: 0, repeats: 0, doubled: 0, unranked: 0, ranked: 0, aucs: 0 };
  const lastSeenIn: number[] = [];
  let serial = 0;
  for (const log of parts) {
    for (let impression = 0; impression < log.ids.length; impression++, serial++) {
      const [labels, candidates] = [labelsAt(log, impression), listAt(log.candidates, impression)];
      let [clicks, rightPairs, isDoubled] = [0, 0, false];
      for (let at = 0; at < labels.length; at++) {
        isDoubled ||= lastSeenIn[candidates[at]] === serial;
        lastSeenIn[candidates[at]] = serial;
        if (labels[at] === 0) rightPairs += clicks;
        else {
          clicks++;
          counts.repeats += Number(listAt(log.histories, impression).includes(candidates[at]));
        }
      }
      const pairs = clicks * (labels.length - clicks);
      counts.clicks += clicks;
      counts.doubled += Number(isDoubled);
      counts[pairs > 0 ? 'ranked' : 'unranked']++;
      counts.aucs += pairs > 0 ? rightPairs / pairs : 0;
    }
  }
  return counts;
}

function span(logs: Impressions[]): [number, number] {
  let [from, to] = [Infinity, -Infinity];
  for (const { times } of logs)
    for (const time of times) [from, to] = [Math.min(from, time), Math.max(to, time)];
  return [from, to];
}

function coverageOf({
  articles,
  graph,
  entityVectors,
  labels,
  entityIds,
}: Dataset['catalogue']): Inspection['coverage'] {
  const mentions = articles.entities.values;
  const share = (holds: (entity: number) => unknown): number =>
    mentions.filter((entity) => Boolean(holds(entity))).length / (mentions.length || 1);
  return {
    titles:
      range(articles.describedCount).filter((article) => listAt(articles.entities, article).length > 0)
        .length / articles.describedCount,
    graph: share((entity) => graph && graph.offsets[entity + 1] > graph.offsets[entity]),
    vectors: share((entity) => entityVectors && !isZero(rowOf(entityVectors, entity))),
    labels: share((entity) => labels?.has(entityIds[entity])),
  };
}

function shownEarly({ parts, catalogue }: Dataset): number {
  const { publishedAt } = catalogue.articles;
  let count = 0;
  for (const { times, candidates } of parts)
    times.forEach(
      (time, impression) =>
        (count += Number(listAt(candidates, impression).some((article) => publishedAt[article] > time))),
    );
  return count;
}

/** What in a data set could mislead a comparison, or a model that is trained on it. */
export function suspicionsOf(dataset: Dataset, split?: Split): string[] {
  const { titles, describedCount } = dataset.catalogue.articles;
  const { clicks, repeats, doubled, unranked, ranked, aucs } = scanLogs(dataset.parts);
  const positionAuc = aucs / ranked;
  const counted = (count: number, what: string): string[] =>
    count > 0 ? [`${what}: ${count.toLocaleString('en')}.`] : [];
  const followsPosition = Math.abs(positionAuc - 0.5) > Math.max(MIN_POSITION_EFFECT, 2 / Math.sqrt(ranked));
  return [
    ...counted(
      repeats,
      `Clicks on an article that is already in their own history (${((100 * repeats) / clicks).toFixed(1)}% of all)`,
    ),
    ...(followsPosition
      ? [
          `Labels follow position: the log's own order has an AUC of ${positionAuc.toFixed(3)}. The built-in models ignore that order.`,
        ]
      : []),
    ...counted(unranked, 'Impressions without both a click and a non-click'),
    ...counted(doubled, 'Impressions that show an article twice'),
    ...counted(shownEarly(dataset), 'Impressions that show an article before its publication time'),
    ...counted(
      titles.filter((title, row) => title === '' && row < describedCount).length,
      'Articles with an empty title',
    ),
    ...(split && span([split.train])[1] > span([split.test])[0]
      ? ['The test part begins before the training part ends.']
      : []),
  ];
}

/** What a data set holds, and what in it could mislead a comparison. */
export function inspectDataset(dataset: Dataset, split: Split | undefined): Inspection {
  const { catalogue, parts, reactions } = dataset;
  const { articles } = catalogue;
  const titles = articles.titles.slice(0, articles.describedCount);
  const { clicks, ranked, aucs } = scanLogs(parts);
  const positionAuc = ranked > 0 ? aucs / ranked : null;
  const [from, to] = span(parts).map((time) => (Number.isFinite(time) ? new Date(time).toISOString() : null));
  const sum = (count: (log: Impressions) => number): number =>
    parts.reduce((total, log) => total + count(log), 0);
  return {
    readers: dataset.readerIds.length,
    articles: titles.length,
    impressions: sum(({ ids }) => ids.length),
    wordsPerTitle: titles.reduce((words, title) => words + tokenize(title).length, 0) / titles.length,
    entitiesPerTitle: articles.entities.values.length / titles.length,
    triples: catalogue.graph?.tails.length ?? 0,
    clicks,
    exposures: dataset.candidates === 'sampled' ? null : sum(({ labels }) => labels.length),
    likes: reactions?.values.filter((value) => value > 0).length ?? 0,
    dislikes: reactions?.values.filter((value) => value < 0).length ?? 0,
    from,
    to,
    split: split ? describeSplit(split) : null,
    test: split ? countTestCases(split) : null,
    coverage: coverageOf(catalogue),
    positionAuc,
    suspicions: suspicionsOf(dataset, split),
  };
}
