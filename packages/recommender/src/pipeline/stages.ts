import type { Catalogue, Controls, Eligibility, Shortlist } from '@newsloom/core';
import type { Activity, Model } from '@newsloom/models';

/** A query as the stages see it. An article is its row in `catalogue.articles`. */
export interface Request {
  catalogue: Catalogue;
  /** -1 for an unknown reader. */
  reader: number;
  readerId?: string;
  /** Epoch milliseconds. */
  time: number;
  /** Oldest first. */
  history: Int32Array;
  liked?: Int32Array;
  disliked?: Int32Array;
  /** The caller's list, or a logged impression's. Undefined where the pipeline chooses from the catalogue. */
  candidates?: Int32Array;
  /** How many articles are wanted. */
  top: number;
  /** How many a source should give, so that re-rankers have a choice. */
  poolSize: number;
  /** The scorer for this request. */
  model: Model;
  /** `activity.at(time)` has the clicks and exposures as they stood then. */
  activity: Activity;
  /** How much an article is trending. */
  popularity(article: number): number;
  controls: Controls;
}

/** Some articles for a request. Those that are not eligible are dropped. A sole source may add the model's scores. */
export type CandidateSource = (
  request: Request,
  isEligible: Eligibility,
) => ArrayLike<number> | Shortlist | Promise<ArrayLike<number> | Shortlist>;

/** Says which articles may be served for a request. */
export type Filter = (request: Request) => Eligibility;

/** Turns a scored list, the best first, into the final one. It may reorder and drop articles. */
export type Reranker = (list: Shortlist, request: Request) => Shortlist | Promise<Shortlist>;

export interface Stages {
  sources: CandidateSource[];
  filters: Filter[];
  rerankers: Reranker[];
}
