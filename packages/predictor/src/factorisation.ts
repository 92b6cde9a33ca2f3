import type { AnyPart } from '@newsloom/layers';
import * as tf from '@tensorflow/tfjs-core';
import { z } from 'zod';
import { fieldShape, SIDES, sumWords, type Fields, type Side } from './fields';
import { rowDots } from './predictor';

export const factorisationShape = {
  ...fieldShape,
  /** The vectors' first factors are the identity times this. */
  vectorScale: z.number().min(0).default(0.3),
  /** Whether two features of one field interact, such as two words of one title. */
  withinFields: z.boolean().default(true),
};

/** One of x's four fields. */
interface Embedded {
  /** [pairs, factors]: Σ xᵢ·vᵢ */
  sum: tf.Tensor2D;
  /** [pairs, 1]: Σ xᵢ²·|vᵢ|² */
  squares(): tf.Tensor2D;
}

function squaredLengths(rows: tf.Tensor2D): tf.Tensor2D {
  return tf.sum(tf.square(rows), 1, true);
}

/** The second-order term of a factorisation machine (Rendle, 2010). */
export class Factorisation {
  private readonly vectorFactors: tf.Variable<tf.Rank.R2>[];

  constructor(
    part: AnyPart,
    private readonly fields: Fields,
    private readonly options: z.output<z.ZodObject<typeof factorisationShape>>,
  ) {
    const { dimensions } = fields;
    const { factors, vectorScale } = options;
    const first = new Float32Array(dimensions * factors);
    for (let row = 0; row < dimensions; row++) first[row * factors + (row % factors)] = vectorScale;
    this.vectorFactors = SIDES.map((side) => part.addWeight(`${side}.factors`, [dimensions, factors], first));
  }

  embed(sides: Side[]): Embedded[] {
    return sides.flatMap(({ vectors, words }, side) => {
      const V = this.vectorFactors[side];
      const dense = {
        sum: tf.matMul<tf.Tensor2D>(vectors, V),
        squares: () => tf.matMul<tf.Tensor2D>(tf.square(vectors), squaredLengths(V)),
      };
      const table = words && this.fields.wordFactors?.[side].select(words);
      if (!words || !table) return [dense];
      const squares = (): tf.Tensor2D =>
        sumWords(
          { ...table, rows: squaredLengths(table.rows) },
          words,
          words.weights.map((x) => x * x),
        );
      return [{ sum: sumWords(table, words), squares }, dense];
    });
  }

  /** [pairs]: Σᵢ<ⱼ ⟨vᵢ, vⱼ⟩·xᵢ·xⱼ = ½ (|Σ xᵢ·vᵢ|² − Σ xᵢ²·|vᵢ|²) */
  interactions(embedded: Embedded[]): tf.Tensor1D {
    const total = embedded.map(({ sum }) => sum).reduce((left, right) => tf.add(left, right));
    const selfInteractions = embedded.map((field) =>
      this.options.withinFields ? field.squares() : squaredLengths(field.sum),
    );
    return tf.mul(tf.sub(rowDots(total, total), tf.sum(tf.concat(selfInteractions, 1), 1)), 0.5);
  }
}
