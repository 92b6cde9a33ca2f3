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
  type Recommender,
  type TrainingData,
  type Vectors,
} from '@newsloom/core';
import { addContent } from './content-signals';
import { DelayedFeedback } from './delayed-feedback';
import { replay } from './replay';
import { SIGNALS, Signals } from './signals';

/** The ranker learns from the latest impressions of a log that have this many candidates in all. */
const MAX_CANDIDATES = 1_000_000;

/** A log whose candidates are rows of `signals`. */
export interface Examples {
  log: Impressions;
  signals: Vectors;
}

function latestOf({ times, candidates: { offsets } }: Impressions): Int32Array {
  let candidates = 0;
  return range(times.length)
    .sort((left, right) => times[right] - times[left] || right - left)
    .filter((at, place) => (candidates += offsets[at + 1] - offsets[at]) <= MAX_CANDIDATES || place === 0)
    .sort();
}

/** Replays the training and validation parts, and gives each candidate's signals as they stood at its time. */
export async function examplesOf(
  { catalogue, train, validation }: TrainingData,
  content: Recommender,
  delaySeconds: number,
  controls: Controls,
): Promise<Examples[]> {
  const signals = new Signals(catalogue.articles);
  const parts = [train, validation].map((whole) => {
    const chosen = latestOf(whole);
    const log = selectImpressions(whole, chosen);
    const places = new Map(Array.from(chosen, (impression, place) => [impression, place]));
    return {
      places,
      log,
      table: zeroVectors(log.labels.length, SIGNALS),
      histories: new Array<Int32Array>(chosen.length),
    };
  });
  const feedback = new DelayedFeedback({ delaySeconds, observe: (due) => signals.observe(due) });
  const logs = [train, { ...validation }];
  for (const moment of replay(logs, feedback, logs)) {
    const { places, log, table, histories } = parts[logs.indexOf(moment.log)];
    if (!moment.chosen.some((impression) => places.has(impression))) continue;
    const requests = { ...moment.requests, histories: signals.histories(moment.requests) };
    const { data } = signals.of(requests);
    moment.chosen.forEach((impression, row) => {
      const place = places.get(impression);
      if (place === undefined) return;
      const [ofCandidates, ofClicks] = [requests.candidates.offsets, requests.histories.offsets];
      table.data.set(
        data.subarray(SIGNALS * ofCandidates[row], SIGNALS * ofCandidates[row + 1]),
        SIGNALS * log.candidates.offsets[place],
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
