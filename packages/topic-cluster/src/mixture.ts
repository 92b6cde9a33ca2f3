import {
  parseOptions,
  Stage,
  toVectors,
  zeroVectors,
  type Controls,
  type Vectors,
  type VectorsInput,
} from '@newsloom/core';
import { multiply, Workspace } from '@newsloom/kernels';
import { z } from 'zod';
import { sliceRows } from './assignment';

const ROWS_PER_BLOCK = 2048;

/** Not strict: callers pass on the controls that they gave to `TopicModel.fit`, seed included. */
const mixtureOptions = z.object({
  /** Divides the scores in equation 6. At the paper's 1, unit vectors all get nearly the same mixture; try 0.05. */
  temperature: z.number().min(1e-6).default(1),
});

export type MixtureOptions = z.input<typeof mixtureOptions> & Controls;

/** NRTEH's equation 6: each text's weights on the topics, W = softmax(t·Cᵀ / temperature). */
export function topicWeights(
  texts: VectorsInput,
  topics: VectorsInput,
  options: MixtureOptions = {},
): Promise<Vectors> {
  return weigh(texts, topics, false, options);
}

/** Equation 7: each text as the mixture W·C of the topic vectors. */
export function topicMixtures(
  texts: VectorsInput,
  topics: VectorsInput,
  options: MixtureOptions = {},
): Promise<Vectors> {
  return weigh(texts, topics, true, options);
}

async function weigh(
  texts: VectorsInput,
  topicVectors: VectorsInput,
  mix: boolean,
  options: MixtureOptions,
): Promise<Vectors> {
  const { temperature } = parseOptions('', mixtureOptions, options);
  const centroids = toVectors(topicVectors, 'Topic vectors');
  const vectors = toVectors(texts, 'Topics', centroids.dimensions);
  const { rows: topics, dimensions } = centroids;
  const workspace = new Workspace(options.threads);
  const blockRows = Math.min(ROWS_PER_BLOCK, vectors.rows);
  const table = workspace.floats(centroids.data);
  const sharpened = workspace.floats(centroids.data);
  for (let index = 0; index < sharpened.length; index++) sharpened[index] /= temperature;
  const block = workspace.floats(blockRows * dimensions);
  const weights = workspace.floats(blockRows * topics);
  const result = zeroVectors(vectors.rows, mix ? dimensions : topics);
  await new Stage('Topic mixtures', vectors.rows, options).inSlices(vectors.rows, blockRows, (from, to) => {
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
