// LibFM's input: x = the reader's TF-IDF ⊕ the reader's vector ⊕ the article's TF-IDF ⊕ the article's vector.
import {
  checkInteger,
  InputError,
  listCount,
  owners,
  rowOf,
  range,
  unitSums,
  toVectors,
  zeroVectors,
  type Lists,
  type SparseVectors,
  type Vectors,
  type VectorsInput,
} from '@newsloom/core';
import { checkIndices, gatherRows, sizeOption, sumRows, Table, type AnyPart } from '@newsloom/layers';
import * as tf from '@tensorflow/tfjs-core';
import { z } from 'zod';
import { checkPairs, type Pairs } from './predictor';

export interface FieldInputs {
  /** The dimensions of the user and article vectors. */
  dimensions: number;
  /** Without it, the user and article vectors are the only input. */
  words?: {
    /** A row for each article of the catalogue. A reader's is the sum over the clicks, and each is scaled to length 1. */
    tfIdf: SparseVectors;
    /** A row for each column of `tfIdf`. Each word's factors start from it. */
    wordVectors: VectorsInput;
  };
}

export const fieldShape = {
  /** Whether the titles' TF-IDF is part of the input. */
  words: z.boolean().default(true),
  /** The size of each feature's embedding. */
  factors: sizeOption.default(300),
  /** The words' first factors are their vectors times this. */
  wordScale: z.number().min(0).default(0.3),
};

type FieldOptions = z.output<z.ZodObject<typeof fieldShape>>;

/** One side's TF-IDF, with a row for each reader or each pair. */
export interface WordField extends SparseVectors {
  /** Each pair's row, where it is not the pair's own number. */
  rowOfPair?: Int32Array;
}

/** The reader's side of x, or the article's. */
export interface Side {
  vectors: tf.Tensor2D;
  words?: WordField;
}

export const SIDES = ['user', 'article'] as const;

/** [pairs, width]: Σ xᵢ · table[i] over a field's words. `weights` stands in for x. */
export function sumWords(
  { rows, lists }: { rows: tf.Tensor2D; lists: Lists },
  field: WordField,
  weights: Float32Array = field.weights,
): tf.Tensor2D {
  const sums = sumRows(rows, lists, weights);
  return field.rowOfPair ? gatherRows(sums, field.rowOfPair) : sums;
}

/** Reads x, and holds what every model on it has: a weight for each feature, and an embedding for each word. */
export class Fields {
  readonly dimensions: number;
  /** For each side. */
  readonly wordFactors?: Table[];
  readonly wordCount: number = 0;
  private readonly tfIdf?: SparseVectors;
  private readonly wordWeights?: Table[];
  private readonly vectorWeights: tf.Variable<tf.Rank.R2>[];
  private readonly bias: tf.Variable;

  constructor(part: AnyPart, { dimensions, words }: FieldInputs, options: FieldOptions) {
    this.dimensions = checkInteger('dimensions', dimensions);
    this.bias = part.addWeight('bias', [], 0);
    this.vectorWeights = SIDES.map((side) => part.addWeight(`${side}.weights`, [dimensions, 1], 0));
    if (!words || !options.words) return;
    const factors = firstFactors(toVectors(words.wordVectors, 'wordVectors'), options);
    checkIndices('In tfIdf, column', words.tfIdf.values, factors.rows);
    [this.tfIdf, this.wordCount] = [words.tfIdf, factors.rows];
    this.wordFactors = SIDES.map((side) => new Table(part, `${side}.wordFactors`, factors));
    this.wordWeights = SIDES.map(
      (side) => new Table(part, `${side}.wordWeights`, zeroVectors(factors.rows, 1)),
    );
  }

  read(users: tf.Tensor2D, articles: tf.Tensor2D, { histories, candidates }: Pairs): Side[] {
    checkPairs(users, articles, this.dimensions);
    const { tfIdf } = this;
    if (!tfIdf) return [{ vectors: users }, { vectors: articles }];
    if (
      !histories ||
      candidates?.values.length !== users.shape[0] ||
      listCount(candidates) !== listCount(histories)
    )
      throw new InputError(
        'TF-IDF needs { histories, candidates }: two lists for each reader, with a candidate for each pair.',
      );
    for (const { values } of [histories, candidates]) checkIndices('Article', values, listCount(tfIdf));
    return [
      { vectors: users, words: { ...unitSums(tfIdf, histories), rowOfPair: owners(candidates.offsets) } },
      {
        vectors: articles,
        words: unitSums(tfIdf, { offsets: range(users.shape[0] + 1), values: candidates.values }),
      },
    ];
  }

  /** [pairs]: w₀ + Σ wᵢ·xᵢ */
  linear(sides: Side[]): tf.Tensor1D {
    const terms = sides.flatMap(({ vectors, words }, side) => [
      tf.matMul(vectors, this.vectorWeights[side]),
      ...(words && this.wordWeights ? [sumWords(this.wordWeights[side].select(words), words)] : []),
    ]);
    return tf.add(tf.sum(tf.concat(terms, 1), 1), this.bias);
  }
}

function firstFactors(vectors: Vectors, { factors, wordScale }: FieldOptions): Vectors {
  const first = zeroVectors(vectors.rows, factors);
  for (let word = 0; word < vectors.rows; word++)
    rowOf(first, word).set(
      rowOf(vectors, word)
        .subarray(0, factors)
        .map((value) => value * wordScale),
    );
  return first;
}
