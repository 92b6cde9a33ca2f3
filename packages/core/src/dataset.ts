import type { Graph } from './graph';
import { concatLists, listAt, renumber, selectLists, take, toLists, type Lists } from './lists';
import type { Vectors } from './vectors';

/** Articles by column. Everything else names an article by its row here. */
export interface Articles {
  ids: readonly string[];
  titles: readonly string[];
  /** Empty for an article that has none. */
  abstracts?: readonly string[];
  /** As plain text, and cut short where long. */
  bodies?: readonly string[];
  /** Each article's `Details` as JSON; empty where it has none. No model reads them. */
  details?: readonly string[];
  /** Each article's category and subcategory, as indices into `categoryNames`. */
  categories: Lists;
  categoryNames: readonly string[];
  /** The entities in each title, as indices into the catalogue's `entityIds`. */
  entities: Lists;
  /** For each of `entities.values`, the words by which its title names it. */
  surfaceForms?: readonly (readonly string[])[];
  /** Epoch milliseconds; NaN where undated. */
  publishedAt: Float64Array;
  /** Rows from here on stand for unknown articles: a log names them, and nothing describes them. */
  describedCount: number;
  /** The rows of articles that were withdrawn. They count in histories, and are not recommended. */
  removed?: readonly number[];
}

/** All that is known apart from clicks. */
export interface Catalogue {
  articles: Articles;
  entityIds: readonly string[];
  graph?: Graph;
  /** One row for each of `entityIds`; zero for an entity that has no vector. */
  entityVectors?: Vectors;
  /** The names of entities and relations, by id: the label, then any aliases. */
  labels?: ReadonlyMap<string, readonly string[]>;
}

/** What a recommender is asked to score. It holds no outcomes. */
export interface Requests {
  readers: Int32Array;
  /** Epoch milliseconds; NaN where the log has no times. */
  times: Float64Array;
  /** Earlier clicks, oldest first. */
  histories: Lists;
  /** Earlier likes and dislikes, where the log has any. */
  liked?: Lists;
  disliked?: Lists;
  candidates: Lists;
  /** The candidates were retrieved from the catalogue. Otherwise an editor or a caller chose them. */
  isRetrieved?: boolean;
}

/** What a reader was shown or clicked at one time. Articles are rows of the catalogue. */
export interface Feedback {
  time: number;
  reader: number;
  shown: Int32Array;
  clicked: Int32Array;
}

/** Feedback by column. */
export interface FeedbackLog {
  readers: Int32Array;
  times: Float64Array;
  shown: Lists;
  clicked: Lists;
}

export interface Impressions extends Requests {
  ids: readonly string[];
  /** 1 for a click, 0 for none, for each of `candidates.values`. */
  labels: Uint8Array;
  /**
   * What happened in this period, where the impressions do not say so: a click may come later than its impression or
   * outside any, and nobody was shown a sampled negative. Read it with `feedbackOf`.
   */
  feedback?: FeedbackLog;
  /** In a log with both kinds: 1 for a click with sampled negatives, 0 for an impression that was shown. */
  isSampled?: Uint8Array;
}

/** Likes and dislikes, one at each index. */
export interface Reactions {
  readers: Int32Array;
  articles: Int32Array;
  times: Float64Array;
  /** 1 for a like, -1 for a dislike. */
  values: Int32Array;
}

/** What each reader has read, oldest first. */
export interface ReaderHistories {
  articles: Lists;
  /** For each of `articles.values`; -Infinity where the time is unknown. */
  times: Float64Array;
}

/** What became of one file. */
export interface FileAccount {
  path: string;
  /** Such as `articles` or `events`; null for a file that was not read. */
  content: string | null;
  /** Of a table: its rows, each role's column, the other columns, and the rows that were left out, by reason. */
  rows?: number;
  columns?: Record<string, string>;
  unusedColumns?: string[];
  /** Of articles: the further columns that are kept as their fields. */
  fields?: string[];
  skipped?: Record<string, number>;
}

export interface Dataset {
  name: string;
  generated: boolean;
  /**
   * What an impression's candidates are: what was `shown`; a click with `sampled` negatives, which nobody was shown;
   * or a reader's `grouped` rows, from a log without impressions.
   */
  candidates: 'shown' | 'sampled' | 'grouped';
  reactions?: Reactions;
  /** At the end of the log, where it has every click's own time. Otherwise they follow from the impressions. */
  histories?: ReaderHistories;
  catalogue: Catalogue;
  readerIds: readonly string[];
  /** The labelled logs, in the order train, validation, test. */
  parts: Impressions[];
  unlabelled: (Requests & Pick<Impressions, 'ids'>)[];
  /** The user vouches that the undated articles which no log names are from before the log. */
  undatedAreOlder?: boolean;
  /** For data that was read from files. */
  files?: FileAccount[];
  /** What the reader found that a user should hear of. */
  notes: string[];
}

/** All that a recommender may learn from. */
export interface TrainingData {
  catalogue: Catalogue;
  train: Impressions;
  validation: Impressions;
  /** The articles whose text may be fitted: those known by the end of the training period. */
  fittable: Int32Array;
}

export function labelsAt({ labels, candidates }: Impressions, impression: number): Uint8Array {
  return labels.subarray(candidates.offsets[impression], candidates.offsets[impression + 1]);
}

/** A log with scores, as the metrics take it. */
export function outcomesOf(
  { candidates: { offsets }, labels }: Impressions,
  scores: Float32Array,
): { offsets: Int32Array; labels: Uint8Array; scores: Float32Array } {
  return { offsets, labels, scores };
}

export function withoutLabels({
  readers,
  times,
  histories,
  liked,
  disliked,
  candidates,
}: Requests): Requests {
  return { readers, times, histories, liked, disliked, candidates };
}

export function selectRequests(requests: Requests, chosen: Int32Array): Requests {
  return {
    readers: take(requests.readers, chosen),
    times: Float64Array.from(chosen, (request) => requests.times[request]),
    histories: selectLists(requests.histories, chosen),
    liked: requests.liked && selectLists(requests.liked, chosen),
    disliked: requests.disliked && selectLists(requests.disliked, chosen),
    candidates: selectLists(requests.candidates, chosen),
  };
}

/** The period's `feedback` stays whole. */
export function selectImpressions(log: Impressions, chosen: Int32Array): Impressions {
  const requests = selectRequests(log, chosen);
  const { offsets, values } = requests.candidates;
  const labels = new Uint8Array(values.length);
  chosen.forEach((impression, row) => labels.set(labelsAt(log, impression), offsets[row]));
  return {
    ids: Array.from(chosen, (impression) => log.ids[impression]),
    ...requests,
    labels,
    feedback: log.feedback,
  };
}

/** One log after another. */
export function concatImpressions(logs: Impressions[]): Impressions {
  if (logs.length === 1) return logs[0];
  const joined = (key: 'histories' | 'liked' | 'disliked' | 'candidates'): Lists =>
    concatLists(logs.map((log) => log[key] ?? toLists(log.ids.map(() => []))));
  return {
    ids: logs.flatMap(({ ids }) => ids),
    readers: toLists(logs.map(({ readers }) => readers)).values,
    times: Float64Array.from(logs.flatMap(({ times }) => [...times])),
    histories: joined('histories'),
    ...(logs.some(({ liked }) => liked) && { liked: joined('liked'), disliked: joined('disliked') }),
    candidates: joined('candidates'),
    labels: new Uint8Array(Buffer.concat(logs.map(({ labels }) => labels))),
    feedback: logs.some(({ feedback }) => feedback) ? concatFeedback(logs.map(feedbackOf)) : undefined,
  };
}

/** Unless the log says otherwise, each candidate was shown, and each click made, at its impression's time. */
export function feedbackOf(log: Impressions): FeedbackLog {
  const { readers, times, candidates, labels, feedback } = log;
  if (feedback) return feedback;
  let position = 0;
  const clicked = renumber(candidates, (article) => (labels[position++] ? article : -1));
  return { readers, times, shown: candidates, clicked };
}

export function feedbackAt({ readers, times, shown, clicked }: FeedbackLog, index: number): Feedback {
  return {
    time: times[index],
    reader: readers[index],
    shown: listAt(shown, index),
    clicked: listAt(clicked, index),
  };
}

export function selectFeedback(log: FeedbackLog, chosen: Int32Array): FeedbackLog {
  return {
    readers: take(log.readers, chosen),
    times: Float64Array.from(chosen, (index) => log.times[index]),
    shown: selectLists(log.shown, chosen),
    clicked: selectLists(log.clicked, chosen),
  };
}

export function concatFeedback(logs: FeedbackLog[]): FeedbackLog {
  return {
    readers: toLists(logs.map(({ readers }) => readers)).values,
    times: Float64Array.from(logs.flatMap(({ times }) => [...times])),
    shown: concatLists(logs.map(({ shown }) => shown)),
    clicked: concatLists(logs.map(({ clicked }) => clicked)),
  };
}

export function hasTimes({ times }: Requests): boolean {
  return !Number.isNaN(times[0]);
}

/** How often each of `articles` articles was clicked. */
export function clicksOf({ candidates, labels }: Impressions, articles: number): Float32Array {
  const clicks = new Float32Array(articles);
  candidates.values.forEach((article, at) => (clicks[article] += labels[at]));
  return clicks;
}

/** The candidates of one impression that have the given label. */
export function candidatesLabelled(log: Impressions, impression: number, label: 0 | 1): Int32Array {
  const labels = labelsAt(log, impression);
  return listAt(log.candidates, impression).filter((_, position) => labels[position] === label);
}
