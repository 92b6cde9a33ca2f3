import { listAt, type Controls, type Dataset, type Requests } from '@newsloom/core';
import { Activity, Model } from '@newsloom/models';
import { runPipeline } from './run';
import { givenCandidates } from './sources';
import type { Stages } from './stages';

/**
 * The pipeline as a scorer of logged impressions, each of which is a query whose source is its own list. The model's
 * scores are dealt out in the final order, and what a stage drops comes last.
 */
export function onLoggedLists(
  model: Model,
  { filters, rerankers }: Stages,
  { catalogue, readerIds }: Pick<Dataset, 'catalogue' | 'readerIds'>,
): Model {
  if (filters.length + rerankers.length === 0) return model;
  const stages = { sources: [givenCandidates], filters, rerankers };
  const activity = model.activity ?? new Activity(catalogue.articles);

  async function score(
    { readers, times, histories, liked, disliked, candidates }: Requests,
    controls: Controls = {},
  ): Promise<Float32Array> {
    const jobs = Array.from(readers, (reader, index) => {
      const list = listAt(candidates, index);
      const request = {
        ...{ catalogue, model, controls, reader, readerId: readerIds[reader], time: times[index] },
        history: listAt(histories, index),
        liked: liked && listAt(liked, index),
        disliked: disliked && listAt(disliked, index),
        ...{ candidates: list, top: list.length, poolSize: list.length },
        activity,
        popularity: () => 0,
      };
      return { request, stages };
    });
    const result = new Float32Array(candidates.values.length);
    (await runPipeline(jobs)).forEach(({ rows, scores }, index) => {
      const descending = scores.toSorted((left, right) => right - left);
      const scoreOf = new Map(rows.map((row, place) => [row, descending[place]]));
      const last = (descending.at(-1) ?? 0) - 1;
      result.set(
        Array.from(listAt(candidates, index), (row) => scoreOf.get(row) ?? last),
        candidates.offsets[index],
      );
    });
    return result;
  }

  const { live } = model;
  return new Model({
    fit: (data, controls) => model.fit(data, controls),
    score,
    ...(live && { delaySeconds: live.delaySeconds, observe: (feedback) => live.observe(feedback) }),
  });
}
