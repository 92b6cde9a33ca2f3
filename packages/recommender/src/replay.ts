import {
  hasMoreThanTitles,
  hasTimes,
  listAt,
  range,
  toLists,
  type Controls,
  type Dataset,
  type Impressions,
  type Lists,
  type TrainingData,
} from '@newsloom/core';
import {
  countTextWords,
  countWords,
  MostClickedRecommender,
  scoreLogs,
  trendingOptions,
  WordSimilarity,
  type Model,
  type Scored,
} from '@newsloom/models';
import { freshHoursOf } from './pipeline/freshness';
import { onLoggedLists } from './pipeline/logged';
import { NewWords } from './pipeline/new-words';
import { Pipeline, type PipelineParts } from './pipeline/pipeline';
import { Rules } from './pipeline/rules';
import type { Request } from './pipeline/stages';

/** The length of a replayed list. */
export const LIST_LENGTH = 10;

/** What the pipeline served at each of some visits. */
export interface Replayed {
  lists: Lists;
  /** For each of `lists.values`: its score, and its age in milliseconds. */
  scores: Float32Array;
  ages: Float64Array;
  /** For each visit: 1 if a clicked article was among the candidates. */
  isRetrieved: Uint8Array;
  /** For each visit: 1 if `most-clicked` stood in for the model. */
  isFallback: Uint8Array;
  seconds: number;
}

export function mostClickedBeside({ live }: Model): MostClickedRecommender {
  return new MostClickedRecommender(trendingOptions.parse({ delaySeconds: live?.delaySeconds }));
}

/** Without times, nothing decays: all of training comes at once, and validation after it. */
export function withTimes(data: TrainingData, delaySeconds: number): TrainingData {
  if (hasTimes(data.train)) return data;
  const [train, validation] = [data.train, data.validation].map((log, part) => ({
    ...log,
    feedback: undefined,
    times: log.times.map(() => (part - 1) * 1000 * (delaySeconds + 1)),
  }));
  return { ...data, train, validation };
}

/** The pipeline around a model that is fitted on `data`, before it has heard any feedback. */
export async function fitPipeline(
  data: TrainingData,
  parts: Pick<PipelineParts, 'model' | 'removed' | 'seed' | 'stages'> & { rules?: Rules },
): Promise<Pipeline> {
  const { catalogue, fittable, train, validation } = data;
  const { articles } = catalogue;
  const mostClicked = mostClickedBeside(parts.model);
  await mostClicked.fit(withTimes(data, mostClicked.delaySeconds));
  const isFittable = new Set(fittable);
  const later = range(articles.ids.length).filter((row) => !isFittable.has(row));
  const words = countWords(articles, fittable);
  return new Pipeline({
    ...parts,
    catalogue,
    mostClicked,
    rules: parts.rules ?? new Rules(() => -1),
    newWords: new NewWords(articles, words, later),
    text: WordSimilarity.of(
      articles,
      hasMoreThanTitles(articles) ? countTextWords(articles, fittable) : { ...words, isOfText: true },
    ),
    freshHours: hasTimes(train) ? freshHoursOf(articles, [train, validation]) : null,
  });
}

export interface ReplayOptions extends Controls {
  /** From `visitsOf`. */
  visits: Impressions;
  readerIds: Dataset['readerIds'];
  /** At the end, the feedback that is not yet due is passed on too. */
  releaseAll?: boolean;
}

/**
 * Walks through `train` and `logs` in order of time. It scores the logs' own lists, and at each visit asks the pipeline for a
 * list from all the articles that had appeared strictly before. The model and the activity hear each event after its delay.
 */
export async function replayLogs(
  pipeline: Pipeline,
  train: Impressions,
  logs: Impressions[],
  { visits, readerIds, ...walk }: ReplayOptions,
): Promise<{ scored: Scored[]; replayed: Replayed }> {
  const {
    activity,
    parts: { model, stages, catalogue },
  } = pipeline;
  const count = visits.ids.length;
  const [lists, scores, ages] = [0, 1, 2].map(() => new Array<number[]>(count));
  const [isRetrieved, isFallback] = [new Uint8Array(count), new Uint8Array(count)];
  let seconds = 0;

  function requestAt(visit: number): Request {
    const { readers, times, histories, liked, disliked } = visits;
    const asker = {
      ...{
        reader: readers[visit],
        readerId: readerIds[readers[visit]],
        time: times[visit],
        top: LIST_LENGTH,
      },
      history: listAt(histories, visit),
      liked: liked && listAt(liked, visit),
      disliked: disliked && listAt(disliked, visit),
    };
    return pipeline.requestFor(asker, { threads: walk.threads });
  }

  async function onVisits(chosen: Int32Array): Promise<void> {
    const began = performance.now();
    const queries = Array.from(chosen, requestAt).map((request) => {
      const hasAppeared = (row: number): boolean => activity.appearedAt(row, request.time) < request.time;
      return { request, filters: [() => hasAppeared, ...pipeline.filtersFor(request, {})], options: {} };
    });
    (await pipeline.recommend(queries)).forEach((served, index) => {
      const [visit, { time, model: scorer }] = [chosen[index], queries[index].request];
      [lists[visit], scores[visit]] = [served.rows, served.scores];
      ages[visit] = served.rows.map((row) => time - activity.appearedAt(row, time));
      isRetrieved[visit] = Number(
        listAt(visits.candidates, visit).some((row) => Array.prototype.includes.call(served.candidates, row)),
      );
      isFallback[visit] = Number(scorer !== model);
    });
    seconds += (performance.now() - began) / 1000;
  }

  const scored = await scoreLogs(onLoggedLists(model, stages, { catalogue, readerIds }), train, logs, {
    ...walk,
    visits,
    onVisits,
    // A model with an activity of its own feeds it.
    observe: (feedback) => model.activity ?? activity.observe(feedback),
  });
  const replayed = {
    lists: toLists(lists),
    scores: Float32Array.from(scores.flat()),
    ages: Float64Array.from(ages.flat()),
  };
  return { scored, replayed: { ...replayed, isRetrieved, isFallback, seconds } };
}
