import {
  InputError,
  type Catalogue,
  type Controls,
  type Explainable,
  type FitReport,
  type Live,
  type Recommender,
  type Requests,
  type Retriever,
  type Scorer,
  type TrainingData,
  type VectorSearch,
  hasTimes,
} from '@newsloom/core';
import type { Activity } from './activity/activity';

export interface ModelOptions {
  seed: number;
  /** Where features are kept between runs. Default: nowhere. */
  cacheFolder?: string;
  /** A registered TensorFlow.js backend. Default `simd`. */
  backend?: string;
}

/** What our own scorers may add. */
interface BuiltIn {
  /** What a live scorer reads, and its `observe` writes. */
  activity?: Activity;
  /** The model that a live one wraps. */
  content?: Model;
  /** Why `update` would fail for any article. */
  updateProblem?: string;
  /** Its similarities rest on abstracts and bodies already. */
  readsText?: boolean;
  /** Loads whatever `update` will need. */
  warmUp?(controls: Controls): Promise<unknown>;
  /** For each candidate of one request, what its score rests on. */
  evidence?(request: Requests, controls: Controls): Promise<Evidence[]>;
}

/** What a ranker's score for one candidate rests on. */
export interface Evidence {
  /** By group of signals: how far it raised the score. */
  contributions: Record<string, number>;
  /** The reader's click that is most like the candidate, or -1. */
  nearestClick: number;
}

export interface Scored {
  scores: Float32Array;
  /** The share of the candidates that the model had anything to say about, where it can tell. */
  coverage?: number;
  seconds: number;
}

export function fitted<State>(state: State | undefined): State {
  if (state === undefined) throw new InputError('The model is not fitted. Call fit before score.');
  return state;
}

export function checkTimes(log: Requests): void {
  if (!hasTimes(log)) throw new InputError('It learns from live clicks, and this log has no times.');
}

/** A recommender with its optional abilities resolved, so that no caller probes for them. It may be a user's own, so its results are checked. */
export class Model implements Scorer {
  readonly live?: Live;
  readonly vectors?: VectorSearch;
  readonly retriever?: Retriever;
  /** The model without any live ranker around it. */
  readonly content: Model;

  constructor(
    private readonly recommender: Recommender & BuiltIn,
    readonly name: string = 'The model',
  ) {
    if (recommender.observe) this.live = recommender as Live;
    if (recommender.vectorsOf && recommender.top && recommender.similar)
      this.vectors = recommender as VectorSearch;
    if (recommender.retrieve) this.retriever = recommender as Retriever;
    this.content = recommender.content instanceof Model ? recommender.content : this;
  }

  get activity(): Activity | undefined {
    return this.recommender.activity;
  }

  get traits(): Partial<Explainable> & Pick<BuiltIn, 'evidence' | 'readsText'> {
    return this.recommender;
  }

  /** Why it cannot take new articles, if it cannot. */
  get updateProblem(): string | undefined {
    const { recommender, content } = this;
    if (!recommender.update) return `${this.name} cannot take new articles: the model needs update.`;
    return content === this ? recommender.updateProblem : content.updateProblem;
  }

  async check(data: TrainingData): Promise<void> {
    if (this.live) checkTimes(data.train);
    await this.recommender.check?.(data);
  }

  async fit(data: TrainingData, controls: Controls = {}): Promise<FitReport> {
    const began = performance.now();
    const report: Partial<FitReport> = (await this.recommender.fit(data, controls)) ?? {};
    const { featureSeconds = 0, fitSeconds = (performance.now() - began) / 1000, notes = [] } = report;
    return { ...report, featureSeconds, fitSeconds, notes };
  }

  async score(requests: Requests, controls: Controls = {}): Promise<Float32Array> {
    return (await this.scoreTimed(requests, controls)).scores;
  }

  async scoreTimed(requests: Requests, controls: Controls): Promise<Scored> {
    const began = performance.now();
    const count = requests.candidates.values.length;
    const detail = await this.recommender.scoreInDetail?.(requests, controls);
    const scores = detail?.scores ?? (await this.recommender.score(requests, controls));
    if (scores?.length !== count || !scores.every(Number.isFinite))
      throw new InputError(`The model must give a finite score for each of ${count} candidates.`);
    return {
      scores,
      coverage: detail && detail.hasOpinion.reduce((sum, has) => sum + has, 0) / count,
      seconds: (performance.now() - began) / 1000,
    };
  }

  async snapshot(controls?: Controls): Promise<never> {
    const { snapshot, restore } = this.recommender;
    if (!snapshot || !restore)
      throw new InputError(`${this.name} cannot be saved: the model needs snapshot and restore.`);
    return (await snapshot.call(this.recommender, controls)) as never;
  }

  async restore(snapshot: never, catalogue: Catalogue, controls?: Controls): Promise<void> {
    if (!this.recommender.restore)
      throw new InputError(`${this.name} cannot be loaded: the model needs restore.`);
    await this.recommender.restore(snapshot, catalogue, controls);
  }

  async warmUp(controls: Controls): Promise<void> {
    await this.content.recommender.warmUp?.(controls);
  }

  async update(catalogue: Catalogue, rows: Int32Array, controls?: Controls): Promise<void> {
    if (this.updateProblem) throw new InputError(this.updateProblem);
    await this.recommender.update?.(catalogue, rows, controls);
  }

  /** Drops whatever it holds of one reader. */
  forget(reader: number): void {
    this.recommender.forget?.(reader);
  }

  dispose(): void {
    this.recommender.dispose?.();
  }
}
