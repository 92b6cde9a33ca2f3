import {
  addScaled,
  isZero,
  normalise,
  rowOf,
  selectRows,
  type Clusterer,
  type Reducer,
  type Topics,
  type Vectors,
} from '@newsloom/core';
import { tokenize } from '@newsloom/text';
import { topicMixtures, TopicModel } from '@newsloom/topic-cluster';
import type { Chosen } from '../parts/kind';
import { centreRows, meanOfKnown } from './centring';
import type { FeatureJob } from './job';

/** t for each article (section 5.1.3); zero for a title with no known word. It changes `own`, the unit title vectors. */
export async function topicVectors(
  job: FeatureJob,
  own: Vectors,
  reducer: Chosen<object, Reducer>,
  clusterer: Chosen<object, Clusterer>,
): Promise<Topics> {
  const {
    data: { catalogue, fittable },
    settings,
    controls,
    seed,
  } = job;
  const { temperature, mixture, ownVector } = settings.topics;
  const fitted = selectRows(own, fittable);
  const titles = Array.from(fittable, (article) => catalogue.articles.titles[article]);
  const { centroids, words } = await job.stage('topics', [reducer, clusterer], [fitted, titles], async () => {
    const steps = { reducer: reducer.build({}), clusterer: clusterer.build({}) };
    const model = await TopicModel.fit(fitted, { ...steps, ...controls, seed });
    return { centroids: model.centroids, words: model.keywords(titles.map(tokenize)) };
  });
  if (centroids.rows === 1) job.notes.push('The titles form no clusters, so there is one topic.');

  if (settings.centre) {
    const mean = meanOfKnown(own, fittable);
    centreRows(own, mean);
    // A lone topic is the mean itself, and rounding must not become its direction.
    if (centroids.rows === 1) centroids.data.fill(0);
    centreRows(centroids, mean);
  }
  const mixtures = await topicMixtures(own, centroids, { ...controls, temperature });
  for (let row = 0; row < own.rows; row++) {
    const t = rowOf(mixtures, row);
    if (isZero(rowOf(own, row))) t.fill(0);
    if (settings.centre) normalise(t);
    if (mixture !== 1) addScaled(t, t, mixture - 1);
    addScaled(t, rowOf(own, row), ownVector);
    if (settings.centre) normalise(t);
  }
  return { vectors: mixtures, centroids, words };
}
