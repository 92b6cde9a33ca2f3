import { InputError, listAt, listCount, selectRows, type Lists, type Vectors } from '@newsloom/core';
import * as tf from '@tensorflow/tfjs-core';

/** Added to a score, this takes it out of a softmax and stays finite. */
const EXCLUDED = -1e9;

export function toTensor({ rows, dimensions, data }: Vectors): tf.Tensor2D {
  return tf.tensor2d(data, [rows, dimensions]);
}

/** Rows of a table that is never trained, and so stays off the tape and out of the backend. */
export function frozenRows(table: Vectors, rows: ArrayLike<number>): tf.Tensor2D {
  return toTensor(selectRows(table, rows));
}

export function gatherRows<Table extends tf.Tensor>(table: Table, rows: Int32Array): Table {
  return tf.gather(table, tf.tensor1d(rows, 'int32'));
}

export function checkIndices(what: string, indices: ArrayLike<number>, count: number): void {
  for (let at = 0; at < indices.length; at++) {
    const index = indices[at];
    if (!(Number.isInteger(index) && index >= 0 && index < count)) {
      throw new InputError(`${what} ${index} is not an index from 0 to ${count - 1}.`);
    }
  }
}

/** Lists as a [count, length] rectangle, padded at the end with row 0. */
export class Padded {
  readonly count: number;
  /** At least 1. */
  readonly length: number = 1;
  readonly rows: Int32Array;

  constructor(private readonly lists: Lists) {
    this.count = listCount(lists);
    for (let list = 0; list < this.count; list++)
      this.length = Math.max(this.length, listAt(lists, list).length);
    this.rows = new Int32Array(this.count * this.length);
    for (let list = 0; list < this.count; list++) this.rows.set(listAt(lists, list), list * this.length);
  }

  /** [count, length, width] */
  gather(table: tf.Tensor2D): tf.Tensor3D {
    const shape: [number, number, number] = [this.count, this.length, table.shape[1]];
    return table.shape[0] > 0 ? tf.reshape(gatherRows(table, this.rows), shape) : tf.zeros(shape);
  }

  /** [count, 1, length]: to add to scores before a softmax. */
  exclusions(): tf.Tensor3D {
    return this.mask(() => 0, EXCLUDED);
  }

  /** [count, 1, length]: the weights of a mean over each list; all 0 for an empty one. */
  shares(): tf.Tensor3D {
    return this.mask((size) => 1 / size, 0);
  }

  /** [count, 1, length]: 1, and 0 for padding. */
  presence(): tf.Tensor3D {
    return this.mask(() => 1, 0);
  }

  private mask(valueFor: (size: number) => number, padding: number): tf.Tensor3D {
    const { count, length } = this;
    const values = new Float32Array(count * length).fill(padding);
    for (let list = 0; list < count; list++) {
      const size = listAt(this.lists, list).length;
      values.fill(valueFor(size), list * length, list * length + size);
    }
    return tf.tensor3d(values, [count, 1, length]);
  }
}

/** Σⱼ weights[b, 0, j] · values[b, j], as [count, width]. */
export function weightedSum(weights: tf.Tensor, values: tf.Tensor3D): tf.Tensor2D {
  return tf.reshape(tf.matMul(weights, values), [values.shape[0], values.shape[2]]);
}
