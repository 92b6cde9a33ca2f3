import type { Need, Sources } from './sources/sources';
import type { Space } from './sources/space';

/** Articles are rows of the catalogue. */
export interface Reader {
  /** Oldest first. */
  history: Int32Array;
  liked: Int32Array;
  disliked: Int32Array;
  /** The reader's tags, as concept indices. */
  tags: Int32Array;
  /** The number in the training log, or -1. */
  id: number;
}

/** One contribution to a score. A path leads from the reader's side to the article's. */
export interface Reason {
  kind: 'concept' | 'synset' | 'path';
  ids: string[];
  labels: string[];
  /** Among one score's reasons, the higher weighs more. */
  weight: number;
}

/** One reader's score for an article, or NaN without evidence. It appends its reasons to `reasons`, if given. */
export type ArticleScorer = (article: number, reasons?: Reason[]) => number;

/** Prepares one reader. The function that it returns is valid until the next call. */
export type Scorer = (reader: Reader) => ArticleScorer;

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- each component declares its own in `defaults`
export type Parameters = Record<string, any>;

/** A way to score. A model is one, or a blend of several. */
export interface Component {
  needs: Need;
  defaults: Record<string, number | string | boolean>;
  /** The values of a parameter that is text. */
  choices?: Record<string, readonly string[]>;
  /** What is tried on validation data, one parameter after another. */
  grid?(sources: Sources): Promise<Record<string, unknown[]>> | Record<string, unknown[]>;
  /** Replaces a NaN score. Default 0. */
  fallbackScore?(parameters: Parameters): number;
  build(sources: Sources, parameters: Parameters): Promise<Scorer>;
}

export function reasonOf(space: Space, nodes: number[], weight: number): Reason {
  return {
    kind: nodes.length > 1 ? 'path' : space.kind,
    ids: nodes.map((node) => space.id(node)),
    labels: nodes.map((node) => space.label(node)),
    weight,
  };
}
