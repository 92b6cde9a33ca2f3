import {
  yieldToEventLoop,
  entriesOf,
  range,
  selectImpressions,
  toLists,
  withoutLabels,
  zeroVectors,
  type Controls,
  type Impressions,
  type TrainingData,
  type Vectors,
} from '@newsloom/core';
import { Activity } from '../activity/activity';
import { DelayedFeedback } from '../activity/delayed-feedback';
import type { Model } from '../model';
import { addContent } from './content-signals';
import { replay } from './replay';
import { liveSignals, SIGNAL_NAMES, withObservedClicks } from './signals';

/** The ranker learns from the latest impressions of a log that have this many candidates in all. */
const MAX_CANDIDATES = 1_000_000;

/** A log whose candidates are rows of `signals`. */
export interface Examples {
  log: Impressions;
  signals: Vectors;
}

export function latestOf({ times, candidates: { offsets } }: Impressions): Int32Array {
  let candidates = 0;
  return range(times.length)
    .sort((left, right) => times[right] - times[left] || right - left)
    .filter((at, place) => (candidates += offsets[at + 1] - offsets[at]) <= MAX_CANDIDATES || place === 0)
    .sort();
}

/** Replays the training and validation parts, and gives each candidate's signals as they stood at its time. */
export async function examplesOf(
  { catalogue, train, validation }: TrainingData,
  content: Model,
  delaySeconds: number,
  controls: Controls,
): Promise<Examples[]> {
  const activity = new Activity(catalogue.articles, { delaySeconds });
  const parts = [train, validation].map((whole) => {
    const chosen = latestOf(whole);
    const log = selectImpressions(whole, chosen);
    const places = new Map(Array.from(chosen, (impression, place) => [impression, place]));
    return {
      places,
      log,
      table: zeroVectors(log.labels.length, SIGNAL_NAMES.length),
      histories: new Array<Int32Array>(chosen.length),
    };
  });
  const feedback = new DelayedFeedback((due) => activity.observe(due), delaySeconds);
  const logs = [train, { ...validation }];
  for (const moment of replay(logs, feedback, logs)) {
    const { places, log, table, histories } = parts[logs.indexOf(moment.log)];
    if (!moment.chosen.some((impression) => places.has(impression))) continue;
    const requests = withObservedClicks(moment.requests, activity);
    const { data, dimensions } = liveSignals(requests, activity);
    moment.chosen.forEach((impression, row) => {
      const place = places.get(impression);
      if (place === undefined) return;
      const [ofCandidates, ofClicks] = [requests.candidates.offsets, requests.histories.offsets];
      table.data.set(
        data.subarray(dimensions * ofCandidates[row], dimensions * ofCandidates[row + 1]),
        dimensions * log.candidates.offsets[place],
      );
      histories[place] = requests.histories.values.subarray(ofClicks[row], ofClicks[row + 1]);
    });
    await yieldToEventLoop(controls);
  }
  const examples: Examples[] = [];
  for (const { log, table, histories } of parts) {
    await addContent(table, content, { ...withoutLabels(log), histories: toLists(histories) }, controls);
    examples.push({ log: { ...log, candidates: entriesOf(log.candidates) }, signals: table });
  }
  return examples;
}
