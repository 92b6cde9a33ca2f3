import {
  listAt,
  listCount,
  outcomesOf,
  setLists,
  Stage,
  type Catalogue,
  type Controls,
  type FitReport,
  type Recommender,
  type Requests,
  type TrainingData,
} from '@newsloom/core';
import { restoredTfIdf } from '@newsloom/features';
import { meanAuc } from '@newsloom/metrics';
import { TfIdf, type SparseVectors, type TfIdfSnapshot } from '@newsloom/text';
import { fitted } from '../model';

/** Tried on the validation part, as the neural models' epochs are. The first wins a tie. */
const HISTORY_LENGTHS = [2 ** 31, 50, 20];
const IDF_POWERS = [1, 2, 3, 4];
const REQUESTS_PER_SLICE = 1024;

interface Fitted {
  titles: SparseVectors;
  model: TfIdfSnapshot;
  idfPower: number;
  historyLength: number;
}

async function cosines(
  { titles, model, historyLength }: Fitted,
  { histories, candidates }: Requests,
  controls: Controls,
): Promise<Float32Array> {
  const { offsets, values: words, weights } = titles;
  const scores = new Float32Array(candidates.values.length);
  const profile = new Float64Array(model.words.length);
  const scoreRequest = (request: number): void => {
    const history = listAt(histories, request).subarray(-historyLength);
    let squares = 0;
    for (const article of history) {
      for (let at = offsets[article]; at < offsets[article + 1]; at++) {
        squares += weights[at] * (2 * profile[words[at]] + weights[at]);
        profile[words[at]] += weights[at];
      }
    }
    for (
      let place = candidates.offsets[request];
      squares > 0 && place < candidates.offsets[request + 1];
      place++
    ) {
      const article = candidates.values[place];
      let product = 0;
      for (let at = offsets[article]; at < offsets[article + 1]; at++)
        product += weights[at] * profile[words[at]];
      scores[place] = product / Math.sqrt(squares);
    }
    for (const article of history)
      for (let at = offsets[article]; at < offsets[article + 1]; at++) profile[words[at]] = 0;
  };
  const count = listCount(candidates);
  await new Stage('Scoring', count, controls).inSlices(count, REQUESTS_PER_SLICE, (from, to) => {
    for (let request = from; request < to; request++) scoreRequest(request);
  });
  return scores;
}

/** The cosine between a candidate's TF-IDF vector and the sum of the clicked titles'. */
export class TfIdfRecommender implements Recommender {
  private state?: Fitted;

  /** With the plain IDF, for when there are no clicks to choose by. */
  static async untuned(titles: readonly string[]): Promise<TfIdfRecommender> {
    const { model, counts } = await TfIdf.fitAndCount(titles);
    const recommender = new TfIdfRecommender();
    recommender.restore({
      titles: model.weigh(counts),
      model: model.snapshot(),
      idfPower: 1,
      historyLength: HISTORY_LENGTHS[0],
    });
    return recommender;
  }

  async fit(
    { catalogue: { articles }, fittable, validation }: TrainingData,
    controls: Controls = {},
  ): Promise<FitReport> {
    const began = performance.now();
    const model = await TfIdf.fit(
      Array.from(fittable, (article) => articles.titles[article]),
      controls,
    );
    const featuresDone = performance.now();
    let best: { state: Fitted; auc: number } | undefined;
    const counts = await model.count(articles.titles);
    for (const idfPower of IDF_POWERS) {
      const titles = model.weigh(counts, idfPower);
      for (const historyLength of HISTORY_LENGTHS) {
        const state = { titles, model: model.snapshot(), idfPower, historyLength };
        const auc = meanAuc(outcomesOf(validation, await cosines(state, validation, controls)));
        if (!best || auc > best.auc) best = { state, auc };
      }
    }
    this.state = best?.state;
    return {
      featureSeconds: (featuresDone - began) / 1000,
      fitSeconds: (performance.now() - featuresDone) / 1000,
      notes: [],
    };
  }

  async score(requests: Requests, controls: Controls = {}): Promise<Float32Array> {
    return cosines(fitted(this.state), requests, controls);
  }

  snapshot(): Fitted {
    return fitted(this.state);
  }

  restore(state: Fitted): void {
    this.state = state;
  }

  async update({ articles }: Catalogue, rows: Int32Array): Promise<void> {
    const state = fitted(this.state);
    const model = restoredTfIdf(state.model);
    const counts = await model.count(Array.from(rows, (row) => articles.titles[row]));
    setLists(state.titles, model.weigh(counts, state.idfPower), rows);
  }
}
