import {
  listCount,
  range,
  selectLists,
  Stage,
  zeroVectors,
  type Controls,
  type Lists,
  type Vectors,
} from '@newsloom/core';
import { unpad, Workspace } from '@newsloom/kernels';
import { createNetwork, loadCorpus, type Network } from './network';
import type { Architecture, EmbeddingSettings } from './settings';
import type { Weights } from './training';

const TEXTS_PER_BATCH = 8192;
const TOKENS_PER_CHUNK = 128;

export function frozenNetwork(
  weights: Weights,
  settings: EmbeddingSettings & Architecture,
  threads: number,
): Network {
  const network = createNetwork(new Workspace(threads), settings, weights.counts, {
    documents: 0,
    lanes: 1,
    tokensPerRound: 0,
  });
  if (settings.averaged) network.table.write(0, weights.inputs);
  network.table.write(weights.words.length, weights.outputs);
  return network;
}

export async function inferVectors(
  { workspace, struct }: Network,
  encoded: Lists,
  { dimensions, epochs, learningRate, seed }: EmbeddingSettings,
  controls: Controls,
): Promise<Vectors> {
  const vectors = zeroVectors(listCount(encoded), dimensions);
  const stage = new Stage('Inferring text vectors', vectors.rows, controls);
  const all = range(vectors.rows);
  for (let first = 0; first < vectors.rows; first += TEXTS_PER_BATCH) {
    const batch = selectLists(encoded, all.subarray(first, first + TEXTS_PER_BATCH));
    const count = listCount(batch);
    const corpus = loadCorpus(workspace, batch);
    const inferred = workspace.paddedRows({ rows: count, dimensions }, 16);
    const work = { count, grain: Math.ceil((TOKENS_PER_CHUNK * count) / (batch.values.length + 1)) };
    try {
      await workspace.runPaced(
        stage,
        'inferDocuments',
        work,
        struct,
        corpus.struct,
        corpus.firstPassages,
        epochs,
        learningRate,
        seed,
        inferred.data,
      );
      vectors.data.set(unpad(inferred).data, first * dimensions);
    } finally {
      corpus.free();
      workspace.free(inferred.data);
    }
  }
  return vectors;
}
