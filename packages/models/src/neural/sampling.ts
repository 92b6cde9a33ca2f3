import {
  candidatesLabelled,
  labelsAt,
  ListsBuilder,
  range,
  type Impressions,
  type Lists,
  type Random,
} from '@newsloom/core';

/** The impressions that teach something: those with a click and a non-click. */
export function informativeImpressions(log: Impressions): Int32Array {
  return range(log.ids.length).filter(
    (impression) => labelsAt(log, impression).includes(1) && labelsAt(log, impression).includes(0),
  );
}

/** Equation 1. For each impression: a click and its negatives, then the next click and its negatives, and so on. */
export function sampleCandidates(
  log: Impressions,
  chosen: Int32Array,
  negatives: number,
  random: Random,
): Lists {
  const sampled = new ListsBuilder();
  for (const impression of chosen) {
    // Taken in turn from a shuffle, so a negative repeats only when there are too few.
    const passedOver = random.shuffle(candidatesLabelled(log, impression, 0));
    let drawn = 0;
    for (const click of candidatesLabelled(log, impression, 1)) {
      sampled.push(click);
      for (let negative = 0; negative < negatives; negative++)
        sampled.push(passedOver[drawn++ % passedOver.length]);
    }
    sampled.endList();
  }
  return sampled.build();
}
