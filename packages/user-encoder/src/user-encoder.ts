import { InputError, listCount, range, toLists, type Lists } from '@newsloom/core';
import { checkIndices, type ListsInput, type Mode, type Trainable } from '@newsloom/layers';
import type * as tf from '@tensorflow/tfjs-core';

export interface Candidates {
  /** [candidates, dimensions], one reader's after another. */
  vectors: tf.Tensor2D;
  /** Reader i's candidates are the rows offsets[i] … offsets[i + 1]. */
  offsets: Int32Array;
}

export interface Readers extends Mode {
  /** [articles, dimensions]: the news encoder's output, once for each article that the batch needs. */
  vectors: tf.Tensor2D;
  /** Each reader's clicks, oldest first, as rows of `vectors`. */
  histories: ListsInput;
  /** The catalogue's row for each row of `vectors`. Default: the same row. */
  articles?: ArrayLike<number>;
  /** Each reader's number, for an encoder that knows readers. Default: all are new. */
  ids?: ArrayLike<number>;
  /** For an encoder that `usesCandidates`. */
  candidates?: Candidates;
}

/** Clicked articles to a vector. */
export interface UserEncoder extends Trainable {
  readonly dimensions: number;
  /** Whether it uses the candidate as attention query, and so returns a vector for each candidate instead of each reader. */
  readonly usesCandidates?: boolean;
  /** [readers, dimensions]. A reader's vector does not depend on the others in the batch. */
  encode(readers: Readers): tf.Tensor2D;
  /** An extra term for the training loss, already weighted. */
  penalty?(readers: Readers): tf.Scalar;
}

/** What a user encoder is told of the news encoder. */
export interface ArticleSpace {
  dimensions: number;
  /** How many of the last dimensions lie in the space of the entity vectors. Default 0. */
  entityDimensions?: number;
}

function checkWidth({ shape: [, width] }: tf.Tensor2D, dimensions: number): void {
  if (width !== dimensions)
    throw new InputError(`Expected article vectors of ${dimensions} dimensions, found ${width}.`);
}

export function checkReaders(
  { vectors, histories, articles }: Readers,
  dimensions: number,
): { histories: Lists; articles: ArrayLike<number> } {
  const [rows] = vectors.shape;
  checkWidth(vectors, dimensions);
  if (articles && articles.length !== rows)
    throw new InputError(`There are ${articles.length} articles for ${rows} vectors.`);
  const lists = toLists(histories);
  checkIndices('The clicked article', lists.values, rows);
  return { histories: lists, articles: articles ?? range(rows) };
}

export function checkCandidates({ candidates }: Readers, histories: Lists, dimensions: number): Candidates {
  if (!candidates) throw new InputError('This encoder attends by the candidate, so it needs { candidates }.');
  const { vectors, offsets } = candidates;
  checkWidth(vectors, dimensions);
  const readers = listCount(histories);
  if (
    offsets.length !== readers + 1 ||
    offsets[0] !== 0 ||
    offsets[readers] !== vectors.shape[0] ||
    offsets.some((offset, index) => offset < offsets[index - 1])
  )
    throw new InputError(
      `candidates.offsets needs ${readers + 1} numbers that rise from 0 to ${vectors.shape[0]}.`,
    );
  return candidates;
}
