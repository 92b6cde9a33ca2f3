import { InputError, quote } from '@newsloom/core';
import type { ArticlesBuilder } from '../articles-builder';
import { mentionsIn } from '../mentions';
import { withoutMarkup } from '../tables/values';
import { readRecords, type RecordFormat } from './records';

const NEWS: RecordFormat = {
  columns: {
    id: /^(news|article|item|n)?id$/,
    category: /^(category|vert)$/,
    subcategory: /^sub(category|vert)$/,
    title: /^(title|headline)$/,
    abstract: /^abstract$/,
    URL: /^url$/,
    'title entities': /^(title)?entit(y|ies)$/,
    'abstract entities': /^abstractentit(y|ies)$/,
  },
  required: 4,
};

/** MIND's parts overlap, so an article of an earlier file may come again. */
export async function readNews(path: string, articles: ArticlesBuilder): Promise<void> {
  const fromEarlierFiles = articles.describedCount;
  await readRecords(path, NEWS, ([id, category, subcategory, title, abstract, url, entities]) => {
    if (!/^\S+$/.test(id)) throw new InputError(`expected an article id without spaces, found ${quote(id)}.`);
    if (entities && entities[0] !== '[')
      throw new InputError(`expected the title entities as a JSON list, found ${quote(entities)}.`);
    const isKnown = articles.titleOf(id) !== undefined;
    const record = {
      id,
      title: withoutMarkup(title),
      abstract: withoutMarkup(abstract),
      url: url || undefined,
      category,
      subcategory,
      entities: isKnown ? [] : mentionsIn(entities),
    };
    articles.describe(record, isKnown && articles.rowOf(id) < fromEarlierFiles);
  });
}
