import {
  checkOutcomes,
  eachImpression,
  meanOfDefined,
  toOutcomes,
  type Labels,
  type OutcomesInput,
  type Scores,
} from './outcomes';

/** With more clicks than this, sorting is quicker than comparing every pair. */
const FEW_CLICKS = 16;

function winsBySorting(labels: Labels, scores: Scores, from: number, to: number, clicks: number): number {
  const [clicked, others] = [new Float64Array(clicks), new Float64Array(to - from - clicks)];
  for (let index = from, seen = 0; index < to; index++) {
    if (labels[index]) clicked[seen++] = scores[index];
    else others[index - from - seen] = scores[index];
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
    for (let index = from; index < to; index++)
      if (!labels[index]) halves += Number(score > scores[index]) + Number(score >= scores[index]);
  }
  return halves / 2;
}

function aucWithin(labels: Labels, scores: Scores, from: number, to: number): number {
  let clicks = 0;
  for (let index = from; index < to; index++) clicks += labels[index];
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

/** AUC in each impression, averaged over those that have both a click and a non-click. */
export function meanAuc(input: OutcomesInput): number {
  const { offsets, labels, scores } = toOutcomes(input);
  return meanOfDefined(eachImpression(offsets, (from, to) => aucWithin(labels, scores, from, to)));
}

/** How many of the sorted values are below `score`, and half of those that equal it. */
function countBelow(sorted: Float64Array, score: number): number {
  const countWhile = (holds: (value: number) => boolean): number => {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (holds(sorted[middle])) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return (countWhile((value) => value < score) + countWhile((value) => value <= score)) / 2;
}

/**
 * A value for each impression, whose mean is the pooled AUC and whose spread is its sampling error (DeLong et al., 1988).
 * With them, a `ReaderBootstrap` serves the pooled AUC too.
 */
export function pooledAucByImpression(input: OutcomesInput): Float64Array {
  const { offsets, labels, scores } = toOutcomes(input);
  const all = Float64Array.from(scores);
  const [others, clicked] = [0, 1].map((label) => all.filter((_, index) => labels[index] === label).sort());
  const pooled = aucWithin(labels, scores, 0, labels.length);
  return eachImpression(offsets, (from, to) => {
    let influence = 0;
    for (let index = from; index < to; index++) {
      influence += labels[index]
        ? (countBelow(others, scores[index]) / others.length - pooled) / clicked.length
        : (1 - countBelow(clicked, scores[index]) / clicked.length - pooled) / others.length;
    }
    return pooled + (offsets.length - 1) * influence;
  });
}
