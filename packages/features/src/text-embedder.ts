import type { Articles, Controls, NamedVectors, VectorsInput } from '@newsloom/core';
import type { Kind, Options } from './kind';

export interface TextInputs {
  articles: Articles;
  /** The articles that may be learned from. */
  fittable: Int32Array;
  controls: Controls;
  /** Takes what the user should hear of. */
  notes?: string[];
  /** Whether the model reads word vectors. */
  wantsWords?: boolean;
  /** Computes a value, or reads it from the feature cache. `inputs` must decide it. */
  cache?<Value>(name: string, inputs: unknown, compute: () => Promise<Value>): Promise<Value>;
}

export interface TextVectors {
  /** A row for each article. */
  titles: VectorsInput;
  /** What word tables start from. */
  words?: NamedVectors;
  /** What `infer` needs: plain data and typed arrays. */
  model?: unknown;
}

/** Learns vectors from the text of some articles, and gives one to every article. */
export interface TextEmbedder extends Kind<TextInputs, TextVectors | Promise<TextVectors>> {
  /** It calls `cache` for what is worth keeping. */
  cachesItself?: boolean;
  /** Loads whatever `infer` will need. */
  warmUp?(model: never, controls: Controls): Promise<unknown>;
  /** Vectors for articles that come after training, from the `model` that `build` gave. */
  infer?(
    inputs: { model: never; articles: Articles; controls: Controls },
    options: Options,
  ): VectorsInput | Promise<VectorsInput>;
}
