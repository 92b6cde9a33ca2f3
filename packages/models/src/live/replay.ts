import {
  feedbackAt,
  feedbackOf,
  selectRequests,
  Stage,
  withoutLabels,
  type Controls,
  type Impressions,
  type Recommender,
  type Requests,
} from '@newsloom/core';
import { DelayedFeedback } from '../activity/delayed-feedback';
import { checkTimes, Model, type Scored } from '../model';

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
    const { log, time } = order[next];
    feedback.release(time);
    const impressions: number[] = [];
    for (; order[next]?.log === log && !feedback.due(order[next].time); next++)
      impressions.push(order[next].impression);
    const chosen = Int32Array.from(impressions);
    yield { log, chosen, requests: selectRequests(log, chosen) };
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

/**
 * Scores labelled logs without showing their labels. A live model hears of `train` and of these logs as time goes by.
 * With `releaseAll`, it hears the feedback that is not yet due at the end too.
 */
export async function scoreLogs(
  scorer: Recommender | Model,
  train: Impressions,
  logs: Impressions[],
  { releaseAll, ...controls }: Controls & { releaseAll?: boolean } = {},
): Promise<Scored[]> {
  const model = scorer instanceof Model ? scorer : new Model(scorer);
  const { live } = model;
  if (!live) return Array.fromAsync(logs, (log) => model.scoreTimed(withoutLabels(log), controls));
  const feedback = new DelayedFeedback((due) => live.observe(due), live.delaySeconds);
  const all = [...new Set([train, ...logs])];
  all.forEach(checkTimes);
  const scored = logs.map(({ labels }) => ({ scores: new Float32Array(labels.length), seconds: 0 }));
  const stage = new Stage(
    'Replaying',
    logs.reduce((sum, { ids }) => sum + ids.length, 0),
    controls,
  );
  for (const moment of replay(all, feedback, logs)) {
    const result = scored[logs.indexOf(moment.log)];
    const { scores, seconds } = await model.scoreTimed(moment.requests, { threads: controls.threads });
    placeScores(moment, scores, result.scores);
    result.seconds += seconds;
    await stage.advance(moment.chosen.length);
  }
  if (releaseAll) feedback.release(Infinity);
  return scored;
}
