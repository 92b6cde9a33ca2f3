import {
  feedbackAt,
  feedbackOf,
  selectRequests,
  Stage,
  withoutLabels,
  type Controls,
  type Feedback,
  type Impressions,
  type Recommender,
  type Requests,
} from '@newsloom/core';
import { DelayedFeedback } from '../activity/delayed-feedback';
import { checkTimes, Model, type Scored } from '../model';

/** Bounds the memory of a log in which many impressions share a time. */
const MAX_MOMENT = 512;

/** Impressions of one log, between which no feedback falls due. */
interface Moment {
  log: Impressions;
  chosen: Int32Array;
  requests: Requests;
}

/** Walks through the logs in order of time, and stops at the `wanted` ones' moments. By then, `feedback` has passed on all that is due, and no more. */
export function* replay(
  logs: Impressions[],
  feedback: DelayedFeedback,
  wanted: Impressions[],
): Generator<Moment> {
  for (const log of logs.map(feedbackOf))
    log.times.forEach((_, index) => feedback.add(feedbackAt(log, index)));
  const order = wanted
    .flatMap((log) => Array.from(log.times, (time, impression) => ({ time, log, impression })))
    .sort((left, right) => left.time - right.time);
  for (let next = 0; next < order.length;) {
    feedback.release(order[next].time);
    const first = next;
    while (next < Math.min(order.length, first + MAX_MOMENT) && !feedback.due(order[next].time)) next++;
    for (const [log, entries] of Map.groupBy(order.slice(first, next), (entry) => entry.log)) {
      const chosen = Int32Array.from(entries, ({ impression }) => impression);
      yield { log, chosen, requests: selectRequests(log, chosen) };
    }
  }
}

/** Copies a moment's scores to their places among its log's. */
export function placeScores(
  { log, chosen, requests }: Moment,
  scores: Float32Array,
  all: Float32Array,
): void {
  const { offsets } = requests.candidates;
  chosen.forEach((impression, row) =>
    all.set(scores.slice(offsets[row], offsets[row + 1]), log.candidates.offsets[impression]),
  );
}

/** What else happens on a walk through the logs. */
export interface Walk extends Controls {
  /** Is told of feedback when a live model is. */
  observe?(feedback: Feedback): void;
  /** `onVisits` is called at these times, a few at once. */
  visits?: Impressions;
  onVisits?(chosen: Int32Array): Promise<void>;
  /** At the end, the feedback that is not yet due is passed on too. */
  releaseAll?: boolean;
}

/** Scores labelled logs without showing their labels. A live model hears of `train` and of these logs as time goes by. */
export async function scoreLogs(
  scorer: Recommender | Model,
  train: Impressions,
  logs: Impressions[],
  { observe, visits, onVisits, releaseAll, ...controls }: Walk = {},
): Promise<Scored[]> {
  const model = scorer instanceof Model ? scorer : new Model(scorer);
  const { live } = model;
  const scored = await Array.fromAsync(logs, (log) =>
    live
      ? { scores: new Float32Array(log.labels.length), seconds: 0 }
      : model.scoreTimed(withoutLabels(log), controls),
  );
  if (!live && !observe) return scored;
  const feedback = new DelayedFeedback((due) => [live?.observe(due), observe?.(due)], live?.delaySeconds);
  const all = [...new Set([train, ...logs])];
  all.forEach(checkTimes);
  const wanted = [...(live ? logs : []), ...(visits ? [visits] : [])];
  const stage = new Stage(
    'Replaying',
    wanted.reduce((sum, { ids }) => sum + ids.length, 0),
    controls,
  );
  for (const moment of replay(all, feedback, wanted)) {
    if (moment.log === visits) await onVisits?.(moment.chosen);
    else {
      const result = scored[logs.indexOf(moment.log)];
      const { scores, seconds } = await model.scoreTimed(moment.requests, { threads: controls.threads });
      placeScores(moment, scores, result.scores);
      result.seconds += seconds;
    }
    await stage.advance(moment.chosen.length);
  }
  if (releaseAll) feedback.release(Infinity);
  return scored;
}
