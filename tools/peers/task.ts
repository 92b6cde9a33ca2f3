import { readFileSync } from 'node:fs';
import type { Matrix } from '../quality';

/** `prepare` writes a model's weights and batches, which `train` and `step` then use on every side. */
type NetworkJob = 'prepare' | 'train' | 'step';

/** One run, as peers.py and ours.ts both read it. Texts are a JSON list, and numbers are raw 32-bit values. */
export interface Task {
  job:
    | 'doc2vec'
    | 'infer'
    | 'umap'
    | 'hdbscan'
    | 'topics'
    | 'encode'
    | 'vectors-to-topics'
    | 'transe'
    | 'links'
    | 'nrteh'
    | 'tf-idf'
    | 'wordnet'
    | 'metrics'
    | 'top'
    | 'trees-train'
    | 'trees-predict'
    | 'load'
    | 'open-words'
    | NetworkJob;
  input: string;
  output?: string;
  threads?: number;
  seed?: number;
  library?: string;
  columns?: number;
  /** Where doc2vec saves its model, and inference finds it; or a sentence encoder's name. */
  model?: string;
  entities?: number;
  relations?: number;
  epochs?: number;
  learningRate?: number;
  batchSize?: number;
  format?: string;
  preset?: string;
}

export interface Measurement {
  /** The job alone, without starting the process or reading its input. */
  seconds: number;
  /** The whole process's peak. */
  megabytes: number;
}

export function readMatrix(path: string, dimensions: number): Matrix {
  const { buffer, byteOffset, length } = readFileSync(path);
  return {
    rows: length / 4 / dimensions,
    dimensions,
    data: new Float32Array(buffer, byteOffset, length / 4),
  };
}

export function readInts(path: string): Int32Array {
  const { buffer, byteOffset, length } = readFileSync(path);
  return new Int32Array(buffer, byteOffset, length / 4);
}
