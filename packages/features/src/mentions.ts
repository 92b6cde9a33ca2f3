import { forEachRow, ListsBuilder, meanRows, type Articles, type Controls, type Lists } from '@newsloom/core';
import { tokenize } from '@newsloom/text';
import type { Featurizer } from './featurizer';
import { vocabularyOf } from './word-file';

/** Marks each place where the tokens spell the form. Gives whether there was one. */
function mark(entities: number[], tokens: string[], form: string[], entity: number): boolean {
  const starts = [...tokens.keys()].filter(
    (start) => form.length > 0 && form.every((token, at) => tokens[start + at] === token),
  );
  for (const start of starts) entities.fill(entity, start, start + form.length);
  return starts.length > 0;
}

/** DKN's aligned channels. An entity whose words are not found in its title gets a position of its own, at the end. */
export async function alignMentions(
  { titles, entities, surfaceForms }: Articles,
  words: readonly string[],
  rows: Int32Array,
  controls: Controls,
): Promise<{ titles: Lists; mentions: Lists }> {
  const vocabulary = vocabularyOf(words);
  const [wordsAt, entitiesAt] = [new ListsBuilder(), new ListsBuilder()];
  const align = (article: number): void => {
    const tokens = tokenize(titles[article]);
    const named = tokens.map(() => -1);
    for (let at = entities.offsets[article]; at < entities.offsets[article + 1]; at++) {
      const row = rows[entities.values[at]] ?? -1;
      if (row < 0) continue;
      const found = (surfaceForms?.[at] ?? []).map((form) => mark(named, tokens, tokenize(form), row));
      if (!found.includes(true)) named.push(row);
    }
    named.forEach((entity, position) => {
      const word = vocabulary.indexOf(tokens[position]);
      if (word < 0 && entity < 0) return;
      wordsAt.push(word);
      entitiesAt.push(entity);
    });
    wordsAt.endList();
    entitiesAt.endList();
  };
  await forEachRow(titles.length, align, controls);
  return { titles: wordsAt.build(), mentions: entitiesAt.build() };
}

export const mentions: Featurizer = {
  needs: ['words', 'knowledge'],
  async fit({ data, controls }, { computed }) {
    if (!computed.knowledge) return;
    const { rows, entityVectors, graph } = computed.knowledge;
    const { titles, mentions } = await alignMentions(
      data.catalogue.articles,
      computed.words.names,
      rows,
      controls,
    );
    const contextVectors = graph && meanRows(entityVectors, { offsets: graph.offsets, values: graph.tails });
    computed.mentions = { titles, knowledge: { mentions, entityVectors, contextVectors } };
  },
  async transform(articles, { computed: { words, knowledge, mentions } }, _, controls) {
    if (!knowledge || !mentions) return [];
    const aligned = await alignMentions(articles, words.names, knowledge.rows, controls);
    return [
      [mentions.titles, aligned.titles],
      [mentions.knowledge.mentions, aligned.mentions],
    ];
  },
};
