import type { Articles, Controls, Graph, Lists, SparseVectors, Topics, Vectors } from '@newsloom/core';
import type { TfIdfSnapshot } from '@newsloom/text';
import type { FeatureJob, FeatureSpec } from './job';
import type { FeatureName } from './kind';

/** Every feature, as parts read it. */
export interface Computed {
  words: {
    names: readonly string[];
    wordVectors: Vectors;
    /** Each article's known words, as rows of `wordVectors`. */
    titles: Lists;
    abstracts?: Lists;
  };
  /** A unit vector for each article. */
  topics: Vectors;
  /** What `topics` are mixtures of. Where features are centred, `mean` was subtracted from the centroids. */
  topicModel: Omit<Topics, 'vectors'> & { mean?: Float32Array };
  /** Undefined where the data has no entities with vectors. */
  knowledge?: {
    /** Each article's entities that have a vector, as its rows. */
    entities: Lists;
    entityVectors: Vectors;
    /** Numbered like the vectors. */
    graph?: Graph;
    /** For each entity of the catalogue, its row, or -1. */
    rows: Int32Array;
  };
  /** `wordVectors` has a row for each column of `tfIdf`. */
  tfIdf: { tfIdf: SparseVectors; wordVectors: Vectors; model: TfIdfSnapshot };
  /** Words and entities by their position in the title. Undefined without `knowledge`. */
  mentions?: {
    titles: Lists;
    knowledge: { mentions: Lists; entityVectors: Vectors; contextVectors?: Vectors };
  };
}

/** One model's features, as they are stored. `computed` holds only those that the model uses. */
export interface FittedFeatures {
  computed: Computed;
  /** What the text embedder needs for articles that come later. */
  textModel?: unknown;
}

/** A table with a row for each article, and its rows for some new ones. */
export type NewRows = [table: Vectors, rows: Vectors] | [table: Lists, rows: Lists];

/** Computes one feature. */
export interface Featurizer {
  /** The features that it reads. */
  needs?: FeatureName[];
  /** Learns from the fittable articles, and adds the feature of the whole catalogue to `fitted`. */
  fit(job: FeatureJob, fitted: FittedFeatures): Promise<void>;
  /** The same feature for other articles. It learns nothing and changes nothing. */
  transform(
    articles: Articles,
    fitted: FittedFeatures,
    spec: FeatureSpec,
    controls: Controls,
  ): Promise<NewRows[]>;
}
