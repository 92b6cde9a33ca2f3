import {
  listAt,
  selectArticles,
  selectRequests,
  toLists,
  withoutLabels,
  type Recommender,
  type Requests,
} from '@newsloom/core';
import assert from 'node:assert/strict';
import { Model } from '../model';
import { assertFinite, assertNear, type Checks } from './checks';
import { sampleData } from './sample';

const CONTROLS = { threads: 1 };

/** What every scorer must do, ours included. `create` gives a new one, always with the same seed. */
export function recommenderContract(create: () => Recommender): Checks {
  const { catalogue, validation } = sampleData();
  const all = withoutLabels(validation);
  const count = catalogue.articles.ids.length;
  const one = (reader: number, history: number[], candidates: number[]): Requests => ({
    readers: Int32Array.of(reader),
    times: Float64Array.of(0),
    histories: toLists([history]),
    candidates: toLists([candidates]),
  });

  async function withModel<Result>(
    look: (model: Model, recommender: Recommender) => Promise<Result>,
  ): Promise<Result> {
    const recommender = create();
    const model = new Model(recommender);
    try {
      await model.fit(sampleData(), CONTROLS);
      return await look(model, recommender);
    } finally {
      model.dispose();
    }
  }
  const scoresOf = async (model: Model, requests: Requests = all): Promise<number[]> => [
    ...(await model.score(requests, CONTROLS)),
  ];
  const scoresEach = (...requests: Requests[]): Promise<void> =>
    withModel(async (model) => {
      for (const request of requests)
        assertFinite(await scoresOf(model, request), request.candidates.values.length);
    });

  return {
    'scores for unknown readers, and at an unknown time': () =>
      scoresEach(one(9999, [1], [2, 3]), { ...one(-1, [1], [2]), times: Float64Array.of(NaN) }),
    'scores an unknown article, which nothing describes, in a list and in a history': () =>
      scoresEach(one(0, [1], [0, 2]), one(0, [0], [2])),
    'scores for an empty history, an empty list and no requests': () =>
      scoresEach(one(0, [], [1, 2]), one(0, [1], []), selectRequests(all, new Int32Array())),
    "a request's scores do not depend on the rest of its batch": () =>
      withModel(async (model) => {
        const alone = await Array.fromAsync(all.readers.keys(), (index) =>
          scoresOf(model, selectRequests(all, Int32Array.of(index))),
        );
        assertNear(alone.flat(), await scoresOf(model));
      }),
    async 'the same seed gives the same scores'() {
      assert.deepEqual(
        await withModel((model) => scoresOf(model)),
        await withModel((model) => scoresOf(model)),
      );
    },
    'a second fit starts afresh': () =>
      withModel(async (model) => {
        const first = await scoresOf(model);
        await model.fit(sampleData(), CONTROLS);
        assertNear(await scoresOf(model), first);
      }),
    'if it can be saved, it scores the same when it is loaded': () =>
      withModel(async (model, { snapshot }) => {
        if (!snapshot) return;
        const loaded = new Model(create());
        try {
          await loaded.restore(
            structuredClone(await model.snapshot(CONTROLS)),
            sampleData().catalogue,
            CONTROLS,
          );
          assertNear(await scoresOf(loaded), await scoresOf(model));
        } finally {
          loaded.dispose();
        }
      }),
    'if it takes new articles, it scores them, and the others as before': () =>
      withModel(async (model) => {
        if (model.updateProblem) return;
        const before = await scoresOf(model);
        const rows = Int32Array.of(...catalogue.articles.ids.keys(), 0, ...listAt(all.candidates, 0));
        const articles = {
          ...selectArticles(catalogue.articles, rows),
          ids: Array.from(rows, (_, row) => `N${row}`),
        };
        await model.update(
          { ...catalogue, articles },
          Int32Array.from(rows.keys()).subarray(count),
          CONTROLS,
        );
        assertNear(await scoresOf(model), before);
        assertFinite(await scoresOf(model, one(0, [count + 1], [count, count + 2])), 2);
      }),
  };
}
