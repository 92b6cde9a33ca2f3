/** In occurrences. Without it, every word of a tiny corpus would count as frequent, and be thinned out. */
const MIN_THRESHOLD = 5;

/** word2vec's subsampling: (√(f / t) + 1) · t / f, for a word of frequency f. */
export function keepProbabilities(counts: Int32Array, subsampling: number): Float32Array {
  const threshold = Math.max(MIN_THRESHOLD, subsampling * counts.reduce((sum, count) => sum + count, 0));
  return Float32Array.from(counts, (count) =>
    subsampling > 0 ? Math.min(1, ((Math.sqrt(count / threshold) + 1) * threshold) / count) : 1,
  );
}

/** The words that the kernel trains together. */
const BLOCK_WORDS = 11;
const MAX_STEP = 0.75;

/**
 * A block's updates to one word add up, which overshoots where a few words make up most of the text.
 * This is the rate at which the commonest word's step stays small. For ordinary text it is far above the default.
 */
export function stableRate(
  counts: Int32Array,
  texts: number,
  { subsampling, window, negatives }: { subsampling: number; window: number; negatives: number },
): number {
  const kept = keepProbabilities(counts, subsampling).map((chance, word) => chance * counts[word]);
  const tokens = kept.reduce((sum, count) => sum + count, 0);
  const noiseShare = counts[0] ** 0.75 / counts.reduce((sum, count) => sum + count ** 0.75, 0);
  const length = 1 + tokens / texts;
  const pairs = Math.min(length, BLOCK_WORDS) * Math.min(length, window + 2);
  return MAX_STEP / (pairs * (kept[0] / tokens + negatives * noiseShare));
}

/** Vose's alias table for drawing words by count^0.75: draw a word, keep it with its chance, else take its alias. */
export function noiseTable(counts: Int32Array): { chances: Float32Array; aliases: Int32Array } {
  const weights = Float64Array.from(counts, (count) => count ** 0.75);
  const mean = weights.reduce((sum, weight) => sum + weight, 0) / weights.length;
  const chances = new Float32Array(counts.length).fill(1);
  const aliases = new Int32Array(counts.length);
  const light: number[] = [];
  const heavy: number[] = [];
  weights.forEach((weight, word) => (weight < mean ? light : heavy).push(word));
  for (let word = light.pop(); word !== undefined && heavy.length > 0; word = light.pop()) {
    const donor = heavy[heavy.length - 1];
    chances[word] = weights[word] / mean;
    aliases[word] = donor;
    weights[donor] -= mean - weights[word];
    if (weights[donor] < mean) light.push(...heavy.splice(-1));
  }
  return { chances, aliases };
}
