import {
  feedbackAt,
  feedbackOf,
  hasTimes,
  InputError,
  selectRequests,
  Stage,
  withoutLabels,
  type Controls,
  type Impressions,
  type Recommender,
  type Requests,
} from '@newsloom/core';
import { DelayedFeedback } from './delayed-feedback';

/** Impressions of one log, between which no feedback falls due. */
interface Moment {
  log: Impressions;
  chosen: Int32Array;
  requests: Requests;
}

export interface Scored {
  scores: Float32Array;
  /** The share of the candidates that the model had anything to say about, where it can tell. */
  coverage?: number;
  seconds: number;
}

export function checkTimes(log: Requests): void {
  if (!hasTimes(log)) throw new InputError('It learns from live clicks, and this log has no times.');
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
    for (; order[next]?.log === log && !feedback.isAnyDue(order[next].time); next++)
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

/** A model may be a user's own, so what it gives is checked. */
export async function scoreChecked(
  model: Recommender,
  requests: Requests,
  controls: Controls,
): Promise<Scored> {
  const began = performance.now();
  const count = requests.candidates.values.length;
  const detail = await model.scoreInDetail?.(requests, controls);
  const scores = detail?.scores ?? (await model.score(requests, controls));
  if (scores?.length !== count || !scores.every(Number.isFinite))
    throw new InputError(`The model must give a finite score for each of ${count} candidates.`);
  return {
    scores,
    coverage: detail && detail.hasOpinion.reduce((sum, has) => sum + has, 0) / count,
    seconds: (performance.now() - began) / 1000,
  };
}

/** Scores labelled logs without showing their labels. A live model hears of `train` and of these logs as time goes by. */
export async function scoreLogs(
  model: Recommender,
  train: Impressions,
  logs: Impressions[],
  controls: Controls = {},
  feedback: DelayedFeedback = new DelayedFeedback(model),
): Promise<Scored[]> {
  if (!model.observe) {
    const scored: Scored[] = [];
    for (const log of logs) scored.push(await scoreChecked(model, withoutLabels(log), controls));
    return scored;
  }
  const all = [...new Set([train, ...logs])];
  all.forEach(checkTimes);
  const scored = logs.map(({ labels }) => ({ scores: new Float32Array(labels.length), seconds: 0 }));
  const stage = new Stage(
    'Replaying',
    logs.reduce((sum, { ids }) => sum + ids.length, 0),
    controls,
  );
  for (const moment of replay(all, feedback, logs)) {
    const own = scored[logs.indexOf(moment.log)];
    const { scores, seconds } = await scoreChecked(model, moment.requests, { threads: controls.threads });
    placeScores(moment, scores, own.scores);
    own.seconds += seconds;
    await stage.advance(moment.chosen.length);
  }
  return scored;
}
