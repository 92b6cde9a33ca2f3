import { isZero, rowOf, Stage, type Controls, type Vectors } from '@newsloom/core';
import type { CosineIndex } from '@newsloom/kernels';

export interface Assignment {
  /** The nearest topic; -1 for a zero vector, which says nothing of its text. */
  topics: Int32Array;
  /** The cosine to that topic's vector. */
  similarities: Float32Array;
}

export function sliceRows({ dimensions, data }: Vectors, from: number, to: number): Vectors {
  return { rows: to - from, dimensions, data: data.subarray(from * dimensions, to * dimensions) };
}

export async function assignToNearest(
  index: CosineIndex,
  vectors: Vectors,
  controls: Controls,
): Promise<Assignment> {
  const topics = new Int32Array(vectors.rows).fill(-1);
  const similarities = new Float32Array(vectors.rows);
  await new Stage('Assigning topics', vectors.rows, controls).inSlices(
    vectors.rows,
    index.blockRows,
    (from, to) => {
      const block = index.similarities(sliceRows(vectors, from, to));
      for (let row = from; row < to; row++) {
        if (isZero(rowOf(vectors, row))) continue;
        const scores = rowOf(block, row - from);
        let best = 0;
        for (let topic = 1; topic < scores.length; topic++) if (scores[topic] > scores[best]) best = topic;
        topics[row] = best;
        similarities[row] = scores[best];
      }
    },
  );
  return { topics, similarities };
}
