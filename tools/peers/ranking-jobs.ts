import { listAt, Random, range, rowOf, selectRequests, zeroVectors, type Vectors } from '@newsloom/core';
import { readDataset } from '@newsloom/datasets';
import { stagesOf } from '@newsloom/recommender';
import { join } from 'node:path';
import type { NeuralRecommender } from '../../packages/models/src/neural/neural-recommender';
import { Registry } from '../../packages/models/src/parts/registry';
import { saveState } from '../../packages/recommender/src/model-file';
import { trainState } from '../../packages/recommender/src/training';
import { PEERS_FOLDER } from './install';
import type { Job } from './jobs';
import { readMatrix, type Task } from './task';

const MIND_METRICS = ['AUC', 'MRR', 'nDCG@5', 'nDCG@10'];

/** Generated impressions of MIND-small's shape: 37 candidates and 1.5 clicks on average. */
const metrics: Job = async ({ runner, size }) => {
  const random = new Random(1);
  const impressions = Array.from({ length: 73_000 * size }, () => {
    const length = 2 + Math.floor(-35.5 * Math.log(1 - random.next()));
    const labels = Array.from({ length }, (_, at) => Number(at === 0 || (at > 1 && random.next() < 0.014)));
    return { labels, scores: labels.map((label) => label / 2 + random.normal()) };
  });
  const ours: Task = { job: 'metrics', input: runner.store(impressions) };
  return {
    label: `${impressions.length} impressions`,
    ours,
    peers: [{ name: 'scikit-learn', runtime: 'python', task: ours }],
    judge: (output) =>
      Object.fromEntries(MIND_METRICS.map((name, at) => [name, readMatrix(output, 1).data[at]])),
  };
};

const READERS = 500;

/** Ten of the whole catalogue for one reader at a time. We start from the clicked ids, and NumPy from the reader's vector. */
const top: Job = async ({ runner, data, size }) => {
  if (size !== 1) return undefined;
  const dataset = await readDataset(join(data, 'mind-sample'));
  const { ids } = dataset.catalogue.articles;
  const [log] = dataset.parts;
  const options = { seed: 1, cacheFolder: join(PEERS_FOLDER, 'cache'), stages: stagesOf() };
  const state = await trainState({ name: 'nrteh' }, dataset, new Registry(), options, {});
  const path = join(PEERS_FOLDER, 'work', 'nrteh.model');
  await saveState(path, state, {});
  const model = state.model.vectors as NeuralRecommender;
  const articles = await model.vectorsOf(range(ids.length));
  const chosen = range(log.ids.length)
    .filter((at) => listAt(log.histories, at).length > 0)
    .subarray(0, READERS);
  const readers = zeroVectors(READERS, articles.dimensions);
  for (const [row, at] of chosen.entries())
    rowOf(readers, row).set(await model.readerVector(selectRequests(log, Int32Array.of(at))));
  const read = Array.from(chosen, (at) => [...listAt(log.histories, at)]);
  const theirs: Task = {
    job: 'top',
    columns: articles.dimensions,
    input: runner.store({ articles: runner.store(articles.data), readers: runner.store(readers.data), read }),
  };
  const judge = (output: string): Record<string, number> => {
    const [own, others] = [output, runner.prepared(theirs)].map((file) => readMatrix(file, 10));
    const setOf = (found: Vectors, row: number): string => rowOf(found, row).toSorted().join();
    return {
      'same ten': range(READERS).filter((row) => setOf(own, row) === setOf(others, row)).length / READERS,
    };
  };
  return {
    label: `${READERS} readers, ${ids.length} articles`,
    ours: {
      job: 'top',
      model: path,
      input: runner.store({ ids, histories: read.map((rows) => rows.map((row) => ids[row])) }),
    },
    peers: [{ name: 'NumPy', runtime: 'python', task: theirs }],
    judge,
  };
};

export const RANKING_JOBS: Record<string, Job> = { metrics, top };
