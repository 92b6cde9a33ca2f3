// Single articles, in and out of a catalogue.
import {
  detailsOf,
  listAt,
  mentionsOf,
  renumber,
  type Articles,
  type Catalogue,
  type IdIndex,
} from '@newsloom/core';
import { ArticlesBuilder, type ArticleRecord } from './articles-builder';

/** An article's category and subcategory; empty where it has none. */
export function sectionsOf({ categories, categoryNames }: Articles, article: number): string[] {
  const [first = '', second] = Array.from(listAt(categories, article), (index) => categoryNames[index]);
  // A subcategory's name is its category's, a slash, and its own.
  if (second === undefined) return first.startsWith('/') ? ['', first.slice(1)] : [first, ''];
  return [first, second.slice(first.length + 1)];
}

/** What an article lacks is undefined. */
export function recordOf(catalogue: Catalogue, article: number): ArticleRecord {
  const { ids, titles, abstracts, bodies, publishedAt } = catalogue.articles;
  const [category, subcategory] = sectionsOf(catalogue.articles, article);
  return {
    id: ids[article],
    title: titles[article],
    abstract: abstracts?.[article] || undefined,
    body: bodies?.[article] || undefined,
    category: category || undefined,
    subcategory: subcategory || undefined,
    publishedAt: Number.isNaN(publishedAt[article]) ? undefined : publishedAt[article],
    entities: mentionsOf(catalogue, article),
    ...detailsOf(catalogue.articles, article),
  };
}

/** The records as columns. Categories and entities keep the numbers that they have, and new entities join `entityIndex`. */
export function columnsOf(
  records: ArticleRecord[],
  categoryNames: readonly string[],
  entityIndex: IdIndex,
): Articles {
  const builder = new ArticlesBuilder(categoryNames);
  for (const record of records) builder.describe(record);
  const articles = builder.build();
  return {
    ...articles,
    entities: renumber(articles.entities, (entity) => entityIndex.add(builder.entityIndex.ids[entity])),
  };
}
