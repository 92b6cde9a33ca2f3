import type { Definition } from './models';
import type { Parameters } from './scorer';

/** Each component's share of the score. */
export function sharesOf({ components }: Definition, { alpha, beta }: Parameters): number[] {
  return [[1], [alpha, 1 - alpha], [alpha, Math.min(beta, 1 - alpha), Math.max(0, 1 - alpha - beta)]][
    components.length - 1
  ];
}

/** One score from each component's, which is NaN without evidence. `offsets` bound the requests. */
export function blend(
  definition: Definition,
  parameters: Parameters,
  parts: Float32Array[],
  offsets: Int32Array,
): Float32Array {
  const scores = new Float32Array(parts[0].length);
  sharesOf(definition, parameters).forEach((share, index) => {
    const fallbackScore = definition.components[index].fallbackScore?.(parameters) ?? 0;
    const filled = parts[index].map((score) => (Number.isNaN(score) ? fallbackScore : score));
    for (let request = 1; request < offsets.length; request++) {
      const values = filled.subarray(offsets[request - 1], offsets[request]);
      // Equation 21's min-max. Where all are equal, each is 0.
      const [min, max] =
        parts.length === 1 || definition.skipsScaling
          ? [0, 1]
          : [
              values.reduce((a, b) => Math.min(a, b), Infinity),
              values.reduce((a, b) => Math.max(a, b), -Infinity),
            ];
      values.forEach(
        (value, index) =>
          (scores[offsets[request - 1] + index] += (share * (value - min)) / (max - min || 1)),
      );
    }
  });
  return scores;
}
