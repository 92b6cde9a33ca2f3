import { selectImpressions, toLists, withoutLabels, type Recommender, type Requests } from '@newsloom/core';
import assert from 'node:assert/strict';
import { assertFinite, assertNear, type Checks } from './checks';
import { sampleData } from './sample';

/** What every recommender must do, ours included. `create` gives a new one, always with the same seed. */
export function recommenderContract(create: () => Recommender): Checks {
  const { validation } = sampleData();
  const all = withoutLabels(validation);

  async function scoresOf(...requests: Requests[]): Promise<number[][]> {
    const model = create();
    try {
      await model.fit(sampleData(), { threads: 1 });
      const scores: number[][] = [];
      for (const request of requests) scores.push(Array.from(await model.score(request, { threads: 1 })));
      return scores;
    } finally {
      model.dispose?.();
    }
  }

  return {
    async 'scores unknown readers, empty titles, empty histories and no candidates'() {
      const odd = {
        readers: Int32Array.of(9999, -1, 0),
        times: Float64Array.of(NaN, 0, 0),
        histories: toLists([[], [0], [1]]),
        candidates: toLists([[1, 0], [2], []]),
      };
      const [some, none] = await scoresOf(
        odd,
        withoutLabels(selectImpressions(validation, new Int32Array())),
      );
      assertFinite(some, 3);
      assertFinite(none, 0);
    },
    async "a request's scores do not depend on the other requests"() {
      const [together, alone] = await scoresOf(
        all,
        withoutLabels(selectImpressions(validation, Int32Array.of(3))),
      );
      assertNear(alone, together.slice(9, 12));
    },
    async 'the same seed gives the same scores'() {
      assert.deepEqual(await scoresOf(all), await scoresOf(all));
    },
  };
}
