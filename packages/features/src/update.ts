import {
  IdIndex,
  placeLists,
  placeRows,
  placeSparseRows,
  renumber,
  selectArticles,
  type Articles,
  type Controls,
} from '@newsloom/core';
import { encodeTexts, TfIdf } from '@newsloom/text';
import type { FeatureParts, Learned } from './features';
import { alignMentions } from './mentions';
import type { FeatureSettings } from './settings';
import { inferText } from './text';
import { mixTopics } from './topics';

/** The features with the articles at `rows` computed anew. Nothing is learned from them. */
export async function updateFeatures(
  { computed, textModel }: Learned,
  articles: Articles,
  rows: Int32Array,
  { textEmbedder, settings }: Pick<FeatureParts, 'textEmbedder'> & { settings: FeatureSettings },
  controls: Controls,
): Promise<Learned['computed']> {
  const { topics, topicModel, words, tfIdf, knowledge, mentions } = computed;
  const changed = selectArticles(articles, rows);
  const updated = { ...computed };
  if (topics && topicModel) {
    const titles = await inferText(textEmbedder, textModel, changed, controls);
    updated.topics = placeRows(topics, await mixTopics(titles, topicModel, settings, controls), rows);
  }
  if (words) {
    const vocabulary = new IdIndex(words.names);
    const [titles, abstracts] = [
      await encodeTexts(changed.titles, vocabulary),
      await encodeTexts(changed.abstracts ?? [], vocabulary),
    ];
    updated.words = {
      ...words,
      titles: placeLists(words.titles, titles, rows),
      abstracts: words.abstracts && placeLists(words.abstracts, abstracts, rows),
    };
  }
  if (tfIdf) {
    const weights = await TfIdf.restore(tfIdf.model).transform(changed.titles);
    updated.tfIdf = { ...tfIdf, tfIdf: placeSparseRows(tfIdf.tfIdf, weights, rows) };
  }
  if (knowledge) {
    const entities = renumber(changed.entities, (entity) => knowledge.rows[entity] ?? -1);
    updated.knowledge = { ...knowledge, entities: placeLists(knowledge.entities, entities, rows) };
  }
  if (mentions && words && knowledge) {
    const aligned = await alignMentions(changed, words.names, knowledge.rows, controls);
    updated.mentions = {
      titles: placeLists(mentions.titles, aligned.titles, rows),
      knowledge: {
        ...mentions.knowledge,
        mentions: placeLists(mentions.knowledge.mentions, aligned.mentions, rows),
      },
    };
  }
  return updated;
}
