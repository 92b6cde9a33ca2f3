import {
  addScaled,
  isZero,
  normalise,
  rowOf,
  selectRows,
  type TrainingData,
  type Vectors,
} from '@newsloom/core';
import { Doc2Vec } from '@newsloom/doc2vec';
import { topicMixtures, TopicModel } from '@newsloom/topic-cluster';
import { cached } from './cache';
import { centreRows, meanOfKnown } from './centring';
import type { FeatureContext, FeatureJob } from './context';
import type { FeatureSettings } from './settings';

/** Every title is inferred, the fitted ones too, so that old and new articles get vectors of one kind. */
async function unitTitleVectors(
  titles: readonly string[],
  fittable: Int32Array,
  settings: FeatureSettings['text'],
  context: FeatureContext,
): Promise<Vectors> {
  const model = await Doc2Vec.fit(
    Array.from(fittable, (article) => titles[article]),
    { ...settings, ...context },
  );
  const vectors = await model.infer(titles, context);
  for (let row = 0; row < vectors.rows; row++) normalise(rowOf(vectors, row));
  return vectors;
}

/** t for each article (section 5.1.3); zero for a title with no known word. Only `fittable` titles are learned from. */
export async function topicVectors(
  { catalogue, fittable }: TrainingData,
  settings: FeatureSettings,
  job: FeatureJob,
): Promise<Vectors> {
  const { context, cacheFolder } = job;
  const { seed, threads } = context;
  const { titles } = catalogue.articles;
  const { reducer, minClusterSize, temperature, ownVector } = settings.topics;
  const text = await cached(
    cacheFolder,
    'titles',
    { titles, fittable, settings: settings.text, seed, threads },
    () => unitTitleVectors(titles, fittable, settings.text, context),
  );
  const topics = await cached(
    cacheFolder,
    'topics',
    { text: text.key, reducer, minClusterSize },
    async () => {
      return (await TopicModel.fit(selectRows(text.value, fittable), { reducer, minClusterSize, ...context }))
        .centroids;
    },
  );
  if (topics.value.rows === 1) job.notes.push('The titles form no clusters, so there is one topic.');

  const began = performance.now();
  const [own, centroids] = [text.value, topics.value];
  if (settings.centre) {
    const mean = meanOfKnown(own, fittable);
    centreRows(own, mean);
    // A lone topic is the mean itself, and rounding must not become its direction.
    if (centroids.rows === 1) centroids.data.fill(0);
    centreRows(centroids, mean);
  }
  const mixtures = await topicMixtures(own, centroids, { ...context, temperature });
  for (let row = 0; row < own.rows; row++) {
    const t = rowOf(mixtures, row);
    if (isZero(rowOf(own, row))) t.fill(0);
    if (settings.centre) normalise(t);
    addScaled(t, rowOf(own, row), ownVector);
    if (settings.centre) normalise(t);
  }
  job.seconds += text.seconds + topics.seconds + (performance.now() - began) / 1000;
  return mixtures;
}
