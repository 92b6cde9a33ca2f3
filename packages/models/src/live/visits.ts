import {
  candidatesLabelled,
  feedbackOf,
  listAt,
  ListsBuilder,
  Random,
  range,
  selectLists,
  take,
  toLists,
  type Impressions,
} from '@newsloom/core';

/** As in a trained model. */
const MAX_HISTORY_LENGTH = 1000;

export interface VisitOptions {
  /** Beyond this many, a sample is taken, which is the same in every run. */
  limit: number;
  /** Takes the latest instead of a sample. */
  takesLatest?: boolean;
  /** Impressions without a click count too. */
  includesIdle?: boolean;
}

/** Each reader's clicks, oldest first. */
function clicksByReader(logs: Impressions[]): Map<number, { time: number; article: number }[]> {
  const clicks = new Map<number, { time: number; article: number }[]>();
  for (const { readers, times, clicked } of logs.map(feedbackOf))
    readers.forEach((reader, index) => {
      for (const article of listAt(clicked, index))
        clicks.getOrInsertComputed(reader, () => []).push({ time: times[index], article });
    });
  for (const list of clicks.values()) list.sort((left, right) => left.time - right.time);
  return clicks;
}

/** A log of page views has a visit for each click, also for those that got no impression. */
function asVisits(log: Impressions): Impressions {
  const { feedback } = log;
  if (!feedback || feedback.shown.values.length > 0) return log;
  const { readers, times, clicked } = feedback;
  const firstImpression = new Map(
    Array.from(log.readers, (reader, index) => [reader, index] as const).reverse(),
  );
  // An impression's history is known from its own time on.
  const given = Array.from(readers, (reader, index) => {
    const impression = firstImpression.get(reader) ?? -1;
    return log.times[impression] <= times[index] ? listAt(log.histories, impression) : [];
  });
  const ids = Array.from(readers.keys(), (index) => String(index + 1));
  return {
    ids,
    readers,
    times,
    histories: toLists(given),
    candidates: clicked,
    labels: new Uint8Array(clicked.values.length).fill(1),
  };
}

/**
 * The moments at which a reader of `log` clicked, in the log's order. A visit's `candidates` are its clicks. Its history is
 * what a service would know: the one that the log gives, and the reader's clicks in `logs` from strictly before it.
 */
export function visitsOf(
  logs: Impressions[],
  log: Impressions,
  { limit, takesLatest, includesIdle }: VisitOptions,
): Impressions {
  const all = asVisits(log);
  const order = range(all.ids.length).filter(
    (index) => includesIdle || candidatesLabelled(all, index, 1).length > 0,
  );
  if (takesLatest) order.sort((left, right) => all.times[right] - all.times[left] || right - left);
  else new Random(1).shuffle(order);
  const chosen = order.slice(0, limit).sort();
  const clicks = clicksByReader(logs);
  const histories = new ListsBuilder();
  for (const index of chosen) {
    const earlier = new Set<number>();
    for (const { time, article } of clicks.get(all.readers[index]) ?? []) {
      if (!(time < all.times[index])) break;
      earlier.delete(article);
      earlier.add(article);
    }
    const given = listAt(all.histories, index).filter((article) => !earlier.has(article));
    histories.addList([...given, ...earlier].slice(-MAX_HISTORY_LENGTH));
  }
  const candidates = toLists(Array.from(chosen, (index) => candidatesLabelled(all, index, 1)));
  return {
    ids: Array.from(chosen, (index) => all.ids[index]),
    readers: take(all.readers, chosen),
    times: Float64Array.from(chosen, (index) => all.times[index]),
    histories: histories.build(),
    liked: all.liked && selectLists(all.liked, chosen),
    disliked: all.disliked && selectLists(all.disliked, chosen),
    candidates,
    labels: new Uint8Array(candidates.values.length).fill(1),
  };
}

/** For each of `count` articles: when it was first shown or clicked in the logs, or Infinity. */
export function firstSeenIn(logs: Impressions[], count: number): Float64Array {
  const firstSeen = new Float64Array(count).fill(Infinity);
  for (const { times, shown, clicked } of logs.map(feedbackOf))
    for (const { offsets, values } of [shown, clicked])
      for (let index = 0; index < times.length; index++)
        for (let entry = offsets[index]; entry < offsets[index + 1]; entry++)
          if (times[index] < firstSeen[values[entry]]) firstSeen[values[entry]] = times[index];
  return firstSeen;
}
