import {
  InputError,
  type Articles,
  type Clusterer,
  type Reducer,
  type NamedVectors,
  type Vectors,
} from '@newsloom/core';
import * as tf from '@tensorflow/tfjs-core';
import { FEATURE_NAMES, type Chosen, type FeatureName } from './kind';
import type { EntityVectors, GraphInputs } from './graph-embedders';
import type { TextInputs, TextVectors } from './text-embedders';
import { entityFeatures, type EntityFeatures } from './entities';
import type { FeatureJob } from './job';
import { mentionFeatures, type Mentions } from './mentions';
import { embedText, type EmbeddedText } from './text';
import { findTopics, mixTopics, type TopicSpace } from './topics';
import { readWords } from './word-file';
import { tfIdfFeatures, wordFeatures, type TfIdfFeatures, type WordFeatures } from './words';

interface Computed extends Record<FeatureName, unknown> {
  /** A unit vector for each article. */
  topics: Vectors;
  /** What `topics` are mixtures of. */
  topicModel?: TopicSpace;
  words: WordFeatures;
  tfIdf: TfIdfFeatures;
  /** Undefined where the data has no entities with vectors. */
  knowledge: EntityFeatures | undefined;
  mentions: Mentions | undefined;
}

export interface Learned {
  computed: Partial<Computed>;
  /** What the text embedder needs for articles that come later. */
  textModel?: unknown;
}

/** What parts are built from. A part can read only the features that its kind `uses`. */
export interface Features extends Computed {
  tf: typeof tf;
  articles: Articles;
  /** The articles that may be learned from: those known by the end of the training period. */
  fittable: Int32Array;
  /** The readers of the training part. */
  readers: Int32Array;
}

/** A user encoder and a predictor are also told of the news encoder. */
export interface LaterInputs extends Features {
  dimensions: number;
  entityDimensions: number;
}

export interface FeatureParts {
  textEmbedder: Chosen<TextInputs, TextVectors | Promise<TextVectors>>;
  wordEmbedder: Chosen<TextInputs, TextVectors | Promise<TextVectors>>;
  reducer: Chosen<object, Reducer>;
  clusterer: Chosen<object, Clusterer>;
  graphEmbedder: Chosen<GraphInputs, EntityVectors>;
}

/** Reading a feature that is not `used` names the mistake. Add to the result with `Object.create`, since spreading skips these. */
export function toFeatures(
  { articles, fittable, readers }: Pick<Features, 'articles' | 'fittable' | 'readers'>,
  computed: Partial<Computed>,
  used: ReadonlySet<FeatureName>,
): Features {
  const features = { tf, articles, fittable, readers, ...computed };
  for (const name of FEATURE_NAMES.filter((name) => !used.has(name) && !computed[name])) {
    Object.defineProperty(features, name, {
      get: () => {
        throw new InputError(`A part reads the feature ${name}, so its kind needs uses: ['${name}'].`);
      },
    });
  }
  return features as Features;
}

/** `hops` is how far any part goes in the graph. */
export async function computeFeatures(
  job: FeatureJob,
  used: ReadonlySet<FeatureName>,
  parts: FeatureParts,
  hops: number,
): Promise<Learned> {
  const { articles } = job.data.catalogue;
  const computed: Partial<Computed> = {};
  let text: EmbeddedText | undefined;
  const embedded = async (): Promise<EmbeddedText> => (text ??= await embedText(job, parts.textEmbedder));
  const wordSource = async (): Promise<NamedVectors> => {
    const { path } = job.settings.words;
    const words = path === undefined ? (await embedded()).words : await readWords(path, articles);
    return words ?? ((await embedText(job, parts.wordEmbedder)).words as NamedVectors);
  };

  if (used.has('words') || used.has('tfIdf') || used.has('mentions'))
    computed.words = await wordFeatures(job, await wordSource());
  if (used.has('topics')) {
    const { titles } = await embedded();
    computed.topicModel = await findTopics(job, titles, parts.reducer, parts.clusterer);
    computed.topics = await mixTopics(titles, computed.topicModel, job.settings, job.controls);
  }
  if (used.has('knowledge') || used.has('mentions'))
    computed.knowledge = await entityFeatures(job, parts.graphEmbedder, hops);
  const { words, knowledge } = computed;
  if (words && used.has('tfIdf')) computed.tfIdf = await tfIdfFeatures(job, words);
  if (words && used.has('mentions'))
    computed.mentions = knowledge && (await mentionFeatures(articles, words.names, knowledge, job.controls));
  return { computed, textModel: computed.topics && text?.model };
}
