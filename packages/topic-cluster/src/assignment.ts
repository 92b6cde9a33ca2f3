import { isZero, rowOf, Stage, zeroVectors, type Controls, type Vectors } from '@newsloom/core';
import { multiply, Workspace, type CosineIndex } from '@newsloom/kernels';

const ROWS_PER_BLOCK = 2048;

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

/** Equation 6, W = softmax(t·Cᵀ / temperature), and if `mix`, equation 7, W·C. */
export async function weighTopics(
  centroids: Vectors,
  vectors: Vectors,
  temperature: number,
  mix: boolean,
  controls: Controls,
): Promise<Vectors> {
  const { rows: topics, dimensions } = centroids;
  const workspace = new Workspace(controls.threads);
  const blockRows = Math.min(ROWS_PER_BLOCK, vectors.rows);
  const table = workspace.floats(centroids.data);
  const sharpened = workspace.floats(centroids.data.map((value) => value / temperature));
  const block = workspace.floats(blockRows * dimensions);
  const weights = workspace.floats(blockRows * topics);
  const result = zeroVectors(vectors.rows, mix ? dimensions : topics);
  await new Stage('Topic mixtures', vectors.rows, controls).inSlices(vectors.rows, blockRows, (from, to) => {
    const rows = to - from;
    block.set(sliceRows(vectors, from, to).data);
    multiply(workspace, {
      a: block,
      b: sharpened,
      c: weights,
      rows,
      columns: topics,
      depth: dimensions,
      transposeB: true,
    });
    workspace.run('softmax', { count: rows, grain: 128 }, weights, topics, weights);
    if (mix)
      multiply(workspace, { a: weights, b: table, c: block, rows, columns: dimensions, depth: topics });
    result.data.set((mix ? block : weights).subarray(0, rows * result.dimensions), from * result.dimensions);
  });
  return result;
}
