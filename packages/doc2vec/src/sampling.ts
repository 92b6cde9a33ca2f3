/** word2vec's subsampling: (√(f / t) + 1) · t / f, for a word of frequency f. */
export function keepChances(counts: Int32Array, subsampling: number): Float32Array {
  const threshold = subsampling * counts.reduce((sum, count) => sum + count, 0);
  return Float32Array.from(counts, (count) =>
    threshold > 0 ? Math.min(1, ((Math.sqrt(count / threshold) + 1) * threshold) / count) : 1,
  );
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
