import type { Catalogue, Feedback, Requests, TrainingData } from './dataset';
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
  /** What `score` now gives for the validation part, where fitting has computed that already. */
  validationScores?: Float32Array;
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

/** Articles and their scores, the best first. */
export interface Shortlist {
  rows: number[];
  scores: number[];
}

export type Eligibility = (article: number) => boolean;

/** A model: it scores articles for readers, and has no part in choosing or presenting them. */
export interface Scorer {
  fit(data: TrainingData, controls?: Controls): Promise<FitReport>;
  /** One score for each of `requests.candidates.values`; higher is likelier to be clicked. */
  score(requests: Requests, controls?: Controls): Promise<Float32Array>;
}

/** A scorer that can be saved. */
export interface Persistent {
  /** What `restore` needs besides the catalogue: plain data and typed arrays. */
  snapshot(controls?: Controls): unknown;
  /** Takes the place of `fit`. The model keeps the snapshot, and may change it. */
  restore(snapshot: never, catalogue: Catalogue, controls?: Controls): void | Promise<void>;
}

/** A scorer that takes articles after training. */
export interface Updatable {
  /** The articles at `rows` are new, or have changed. If it throws, the model is as it was. */
  update(catalogue: Catalogue, rows: Int32Array, controls?: Controls): void | Promise<void>;
}

/** A scorer that learns from feedback as it comes. */
export interface Live {
  /** After `fit`, it is told of every impression, from the first of training on, once the delay has passed. */
  observe(feedback: Feedback): void;
  /** How long feedback takes to reach `observe`. Default 60. */
  readonly delaySeconds?: number;
  /** Drops what `observe` kept of one reader. */
  forget?(reader: number): void;
}

/** A scorer with a vector for each article. */
export interface VectorSearch {
  vectorsOf(articles: Int32Array, controls?: Controls): Promise<Vectors>;
  /** The best of the whole catalogue for one request, with their scores. */
  top(request: Requests, count: number, isEligible: Eligibility, controls?: Controls): Promise<Shortlist>;
  /** The articles that are most like one, with their cosines. */
  similar(article: number, count: number, isEligible: Eligibility, controls?: Controls): Promise<Shortlist>;
}

/** A scorer that brings its own candidates from the catalogue, however old they are. */
export interface Retriever {
  /** At least `count` articles for one request, where that many are eligible and have been clicked. */
  retrieve(request: Requests, count: number, isEligible: Eligibility): number[];
}

/** What a scorer can tell of itself and its scores. */
export interface Explainable {
  /** Every reader gets the same scores. */
  readonly ignoresHistory: boolean;
  /** Its scores draw on the titles' entities, so a path in the graph can be a reason. */
  readonly usesEntities: boolean;
  /** After `fit`. */
  readonly topics: Topics | undefined;
  /** The scores, and 1 for each candidate that the model had anything to say about. */
  scoreInDetail(
    requests: Requests,
    controls?: Controls,
  ): Promise<{ scores: Float32Array; hasOpinion: Uint8Array }>;
  /** The concepts behind an article's score for one of the requests, the weightiest first. */
  explain(requests: Requests, request: number, article: number): { labels: string[]; weight: number }[];
}

/** A scorer, with whichever of the other abilities it has. */
export interface Recommender
  extends Scorer, Partial<Persistent & Updatable & Live & VectorSearch & Retriever & Explainable> {
  /** Throws an InputError if the data lacks an input that the model cannot do without. `fit` does so too. */
  check?(data: TrainingData): void | Promise<void>;
  /** Frees memory that garbage collection cannot. */
  dispose?(): void;
}
