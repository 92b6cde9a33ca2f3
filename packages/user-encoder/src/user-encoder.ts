import { InputError, range, toLists, type Lists } from '@newsloom/core';
import { checkIndices, type Trainable } from '@newsloom/layers';
import type * as tf from '@tensorflow/tfjs-core';

export interface Readers {
  /** [articles, dimensions]: the news encoder's output, once for each article that the batch needs. */
  vectors: tf.Tensor2D;
  /** Each reader's clicks, oldest first, as rows of `vectors`. */
  histories: Lists | readonly ArrayLike<number>[];
  /** The catalogue's row for each row of `vectors`. Default: the same row. */
  articles?: ArrayLike<number>;
}

/** Clicked articles to a vector in the news encoder's space. */
export interface UserEncoder extends Trainable {
  readonly dimensions: number;
  /** [readers, dimensions]. A reader's vector does not depend on the others in the batch. */
  encode(readers: Readers): tf.Tensor2D;
  /** A term of its own to add to the training loss, already weighted. */
  penalty?(readers: Readers): tf.Scalar;
}

export function checkReaders(
  { vectors, histories, articles }: Readers,
  dimensions: number,
): { histories: Lists; articles: ArrayLike<number> } {
  const [rows, width] = vectors.shape;
  if (width !== dimensions)
    throw new InputError(`Expected article vectors of ${dimensions} dimensions, found ${width}.`);
  if (articles && articles.length !== rows)
    throw new InputError(`There are ${articles.length} articles for ${rows} vectors.`);
  const lists = toLists(histories);
  checkIndices('The clicked article', lists.values, rows);
  return { histories: lists, articles: articles ?? range(rows) };
}
