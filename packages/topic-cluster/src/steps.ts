import {
  yieldToEventLoop,
  checkChoice,
  Random,
  Stage,
  toArrays,
  toVectors,
  type Clusterer,
  type Reducer,
} from '@newsloom/core';
import { Hdbscan, type HdbscanOptions } from './hdbscan/hdbscan';
import { Umap, type UmapOptions } from './umap/umap';

/** Top2Vec's settings. */
const TOPIC_UMAP = { dimensions: 5, neighbours: 15, metric: 'cosine' } as const;
const MAX_TOPIC_SHARE = 0.6;

export function umapReducer(options: UmapOptions = {}): Reducer {
  return async (vectors, controls) =>
    (await Umap.fit(vectors, { ...TOPIC_UMAP, ...controls, ...options })).embedding;
}

/** The umap-js library: on one thread, and far slower. */
export function umapJsReducer(): Reducer {
  return async (vectors, controls) => {
    const { UMAP } = await import('umap-js');
    const random = new Random(controls.seed ?? 1);
    const umap = new UMAP({
      nComponents: TOPIC_UMAP.dimensions,
      nNeighbors: Math.min(TOPIC_UMAP.neighbours, vectors.rows - 1),
      random: () => random.next(),
      distanceFn: (left, right) => {
        let [product, leftSquares, rightSquares] = [0, 0, 0];
        for (let index = 0; index < left.length; index++) {
          product += left[index] * right[index];
          leftSquares += left[index] ** 2;
          rightSquares += right[index] ** 2;
        }
        return 1 - (product / Math.sqrt(leftSquares * rightSquares) || 0);
      },
    });
    await yieldToEventLoop(controls);
    const epochs = umap.initializeFit(toArrays(vectors));
    await new Stage('UMAP layout', epochs, controls).inSlices(epochs, 1, () => umap.step());
    return toVectors(umap.getEmbedding(), 'umap-js');
  };
}

export function hdbscanClusterer(options: HdbscanOptions = {}): Clusterer {
  return async (points, { threads, signal, onProgress }) =>
    (await Hdbscan.fit(points, { threads, signal, onProgress, ...options })).labels;
}

/** One far island can make all the rest the most stable cluster. A limit on its size keeps a large corpus from ending with two topics. */
export function topicClusterer(minClusterSize: number, minSamples?: number): Clusterer {
  return async (points, controls) => {
    if (points.rows < 2 * minClusterSize) return new Int32Array(points.rows);
    const maxClusterSize = Math.ceil(Math.max(MAX_TOPIC_SHARE * points.rows, 50 * minClusterSize));
    return hdbscanClusterer({ minClusterSize, minSamples, maxClusterSize })(points, controls);
  };
}

const REDUCERS = { umap: umapReducer, 'umap-js': umapJsReducer };

export type ReducerName = keyof typeof REDUCERS;
const REDUCER_NAMES = Object.keys(REDUCERS) as ReducerName[];

export function toReducer(reducer: ReducerName | Reducer): Reducer {
  return typeof reducer === 'function' ? reducer : REDUCERS[checkChoice('reducer', reducer, REDUCER_NAMES)]();
}
