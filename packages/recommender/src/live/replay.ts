import {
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
import { DelayedFeedback, feedbackAt } from './delayed-feedback';

/** Impressions of one log, between which no feedback falls due. */
interface Moment {
  log: number;
  chosen: Int32Array;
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

/** Walks through the logs in order of time. At each moment, `feedback` has passed on all that is due, and no more. */
export function* replay(logs: Impressions[], feedback: DelayedFeedback): Generator<Moment> {
  const order = logs
    .flatMap(({ times }, log) => Array.from(times, (time, impression) => ({ time, log, impression })))
    .sort((left, right) => left.time - right.time);
  for (let next = 0; next < order.length;) {
    const { log, time } = order[next];
    feedback.release(time);
    const chosen: number[] = [];
    for (; order[next]?.log === log && !feedback.isAnyDue(order[next].time); next++) {
      chosen.push(order[next].impression);
      feedback.add(feedbackAt(logs[log], order[next].impression));
    }
    yield { log, chosen: Int32Array.from(chosen) };
  }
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
  const all = [train, ...logs];
  all.forEach(checkTimes);
  const scored = logs.map(({ labels }) => ({ scores: new Float32Array(labels.length), seconds: 0 }));
  const stage = new Stage(
    'Replaying',
    logs.reduce((sum, { ids }) => sum + ids.length, 0),
    controls,
  );
  for (const { log, chosen } of replay(all, feedback)) {
    if (log === 0) continue;
    const requests = selectRequests(all[log], chosen);
    const { offsets } = requests.candidates;
    const { scores, seconds } = await scoreChecked(model, requests, { threads: controls.threads });
    chosen.forEach((impression, row) =>
      scored[log - 1].scores.set(
        scores.subarray(offsets[row], offsets[row + 1]),
        all[log].candidates.offsets[impression],
      ),
    );
    scored[log - 1].seconds += seconds;
    await stage.advance(chosen.length);
  }
  return scored;
}
