import type { Requests, TrainingData } from './dataset';
import type { Controls } from './progress';
import type { Vectors } from './vectors';

export interface SeededControls extends Controls {
  seed?: number;
}

/** Maps vectors to a few dimensions, keeping neighbours close. */
export type Reducer = (vectors: Vectors, controls: SeededControls) => Promise<Vectors>;

/** Gives each point its cluster, numbered from 0, or -1 for noise. */
export type Clusterer = (points: Vectors, controls: SeededControls) => Promise<Int32Array>;

export interface FitReport {
  /** The time that features take to compute, also when a cache supplied them. */
  featureSeconds: number;
  fitSeconds: number;
  /** What the model did differently because of this data. */
  notes: string[];
  /** Validation AUC after each epoch. */
  validationCurve?: number[];
  /** The mean training loss of each epoch. */
  lossCurve?: number[];
  /** The parameters, with those that were chosen on the validation part. */
  fitted?: Record<string, unknown>;
}

/** The latent topics that a model found. */
export interface Topics {
  /** A row for each article. */
  vectors: Vectors;
  /** A row for each topic, in the same space. Topic 0 is the largest. */
  centroids: Vectors;
  words: string[][];
}

/** What a reader was shown or clicked at one time. Articles are rows of the catalogue. */
export interface Feedback {
  time: number;
  reader: number;
  shown: Int32Array;
  clicked: Int32Array;
}

export interface Recommender {
  /** After `fit`, where the model has any. */
  readonly topics?: Topics;
  /** How long feedback takes to reach `observe`. Default 60. */
  readonly delaySeconds?: number;
  /** Throws an InputError if the data lacks an input that the model cannot do without. `fit` does so too. */
  check?(data: TrainingData): void | Promise<void>;
  fit(data: TrainingData, controls?: Controls): Promise<FitReport>;
  /** One score for each of `requests.candidates.values`; higher is likelier to be clicked. */
  score(requests: Requests, controls?: Controls): Promise<Float32Array>;
  /** The same scores, and 1 for each candidate that the model had anything to say about. */
  scoreInDetail?(
    requests: Requests,
    controls?: Controls,
  ): Promise<{ scores: Float32Array; hasOpinion: Uint8Array }>;
  /** Makes it a live model. After `fit`, it is told of every impression, from the first of training on, once the delay has passed. */
  observe?(feedback: Feedback): void;
  /** Frees memory that garbage collection cannot. */
  dispose?(): void;
}
