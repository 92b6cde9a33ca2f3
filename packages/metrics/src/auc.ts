import { checkOutcomes, toOutcomes, type Labels, type OutcomesInput, type Scores } from './outcomes';

/** With more clicks than this, sorting is quicker than comparing every pair. */
const FEW_CLICKS = 16;

function winsBySorting(labels: Labels, scores: Scores, from: number, to: number, clicks: number): number {
  const [clicked, others] = [new Float64Array(clicks), new Float64Array(to - from - clicks)];
  for (let at = from, seen = 0; at < to; at++) {
    if (labels[at]) clicked[seen++] = scores[at];
    else others[at - from - seen] = scores[at];
  }
  others.sort();
  let [below, notAbove, wins] = [0, 0, 0];
  for (const score of clicked.sort()) {
    while (below < others.length && others[below] < score) below++;
    while (notAbove < others.length && others[notAbove] <= score) notAbove++;
    wins += (below + notAbove) / 2;
  }
  return wins;
}

function winsByPairs(labels: Labels, scores: Scores, from: number, to: number): number {
  let halves = 0;
  for (let click = from; click < to; click++) {
    if (!labels[click]) continue;
    const score = scores[click];
    for (let at = from; at < to; at++)
      if (!labels[at]) halves += Number(score > scores[at]) + Number(score >= scores[at]);
  }
  return halves / 2;
}

export function aucWithin(labels: Labels, scores: Scores, from: number, to: number): number {
  let clicks = 0;
  for (let at = from; at < to; at++) clicks += labels[at];
  const wins =
    clicks > FEW_CLICKS
      ? winsBySorting(labels, scores, from, to, clicks)
      : winsByPairs(labels, scores, from, to);
  return wins / (clicks * (to - from - clicks));
}

/** The share of (click, non-click) pairs in the right order, with half credit for ties. NaN without both kinds. */
export function auc(labels: Labels, scores: Scores): number {
  checkOutcomes(labels, scores);
  return aucWithin(labels, scores, 0, labels.length);
}

/** The mean over the impressions for which a metric is defined. */
export function meanOverImpressions(
  offsets: ArrayLike<number>,
  metric: (from: number, to: number) => number,
): number {
  let [sum, count] = [0, 0];
  for (let impression = 0; impression + 1 < offsets.length; impression++) {
    const value = metric(offsets[impression], offsets[impression + 1]);
    if (Number.isNaN(value)) continue;
    sum += value;
    count++;
  }
  return sum / count;
}

/** AUC in each impression, averaged over those that have both a click and a non-click. */
export function meanAuc(input: OutcomesInput): number {
  const { offsets, labels, scores } = toOutcomes(input);
  return meanOverImpressions(offsets, (from, to) => aucWithin(labels, scores, from, to));
}
