import {
  addScaled,
  isZero,
  normalise,
  rowOf,
  selectRows,
  type Clusterer,
  type Controls,
  type Reducer,
  type Topics,
  type Vectors,
} from '@newsloom/core';
import { tokenize } from '@newsloom/text';
import { topicMixtures, TopicModel } from '@newsloom/topic-cluster';
import type { Chosen } from './kind';
import { centreRows, meanOfKnown } from './centring';
import type { FeatureJob } from './job';
import type { FeatureSettings } from './settings';

/** Where features are centred, so are the centroids. */
export interface TopicSpace extends Omit<Topics, 'vectors'> {
  /** Of the fitted titles' vectors, where features are centred. */
  mean?: Float32Array;
}

/** Section 5.1.3, on the unit title vectors. */
export async function findTopics(
  job: FeatureJob,
  own: Vectors,
  reducer: Chosen<object, Reducer>,
  clusterer: Chosen<object, Clusterer>,
): Promise<TopicSpace> {
  const {
    data: { catalogue, fittable },
    settings,
    controls,
    seed,
  } = job;
  const fitted = selectRows(own, fittable);
  const titles = Array.from(fittable, (article) => catalogue.articles.titles[article]);
  const { centroids, words } = await job.stage('topics', [reducer, clusterer], [fitted, titles], async () => {
    const steps = { reducer: reducer.build({}), clusterer: clusterer.build({}) };
    const model = await TopicModel.fit(fitted, { ...steps, ...controls, seed });
    return { centroids: model.centroids, words: model.keywords(titles.map(tokenize)) };
  });
  if (centroids.rows === 1) job.notes.push('The titles form no clusters, so there is one topic.');
  if (!settings.centre) return { centroids, words };
  const mean = meanOfKnown(own, fittable);
  // A lone topic is the mean itself, and rounding must not become its direction.
  if (centroids.rows === 1) centroids.data.fill(0);
  centreRows(centroids, mean);
  return { centroids, words, mean };
}

/** t for each article; zero for a title with no known word. It changes `own`, the unit title vectors. */
export async function mixTopics(
  own: Vectors,
  { centroids, mean }: TopicSpace,
  settings: FeatureSettings,
  controls: Controls,
): Promise<Vectors> {
  const { temperature, mixture, ownVector } = settings.topics;
  if (mean) centreRows(own, mean);
  const mixtures = await topicMixtures(own, centroids, { ...controls, temperature });
  for (let row = 0; row < own.rows; row++) {
    const t = rowOf(mixtures, row);
    if (isZero(rowOf(own, row))) t.fill(0);
    if (mean) normalise(t);
    if (mixture !== 1) addScaled(t, t, mixture - 1);
    addScaled(t, rowOf(own, row), ownVector);
    if (mean) normalise(t);
  }
  return mixtures;
}
