import { addScaled, isZero, normalise, rowOf, selectRows, type Controls, type Vectors } from '@newsloom/core';
import { topicMixtures, TopicModel } from '@newsloom/topic-cluster';
import { centreRows, meanOfKnown } from './centring';
import type { Computed, Featurizer } from './featurizer';
import type { FeatureJob } from './job';
import type { FeatureSettings } from './settings';
import { embeddedText, inferText } from './text';

type TopicSpace = Computed['topicModel'];

/** Section 5.1.3, on the unit title vectors. */
async function findTopics(job: FeatureJob, vectors: Vectors): Promise<TopicSpace> {
  const { catalogue, fittable } = job.data;
  const { reducer, clusterer, settings, seed } = job.spec;
  const fitted = selectRows(vectors, fittable);
  const titles = Array.from(fittable, (article) => catalogue.articles.titles[article]);
  const { centroids, words } = await job.stage('topics', [reducer, clusterer], [fitted, titles], async () => {
    const steps = { reducer: reducer.build({}), clusterer: clusterer.build({}) };
    const model = await TopicModel.fit(fitted, { ...steps, ...job.controls, seed });
    return { centroids: model.centroids, words: await model.describe(titles) };
  });
  if (centroids.rows === 1) job.notes.push('The titles form no clusters, so there is one topic.');
  if (!settings.centre) return { centroids, words };
  const mean = meanOfKnown(vectors, fittable);
  // A lone topic is the mean itself, and rounding must not become its direction.
  if (centroids.rows === 1) centroids.data.fill(0);
  centreRows(centroids, mean);
  return { centroids, words, mean };
}

/** t for each article; zero for a title with no known word. It changes `vectors`, the unit title vectors. */
async function mixTopics(
  vectors: Vectors,
  { centroids, mean }: TopicSpace,
  settings: FeatureSettings,
  controls: Controls,
): Promise<Vectors> {
  const { temperature, mixture, ownVector } = settings.topics;
  if (mean) centreRows(vectors, mean);
  const mixtures = await topicMixtures(vectors, centroids, { ...controls, temperature });
  for (let row = 0; row < vectors.rows; row++) {
    const t = rowOf(mixtures, row);
    if (isZero(rowOf(vectors, row))) t.fill(0);
    if (mean) normalise(t);
    if (mixture !== 1) addScaled(t, t, mixture - 1);
    addScaled(t, rowOf(vectors, row), ownVector);
    if (mean) normalise(t);
  }
  return mixtures;
}

/** Each article's mixture of latent topics. */
export const topics: Featurizer = {
  async fit(job, fitted) {
    const { titles, model } = await embeddedText(job);
    const topicModel = await findTopics(job, titles);
    const topics = await mixTopics(titles, topicModel, job.spec.settings, job.controls);
    Object.assign(fitted.computed, { topicModel, topics });
    fitted.textModel = model;
  },
  async transform(articles, { computed, textModel }, { textEmbedder, settings }, controls) {
    const titles = await inferText(textEmbedder, textModel, articles, controls);
    return [[computed.topics, await mixTopics(titles, computed.topicModel, settings, controls)]];
  },
};
