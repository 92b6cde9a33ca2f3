// Single articles, in and out of a catalogue.
import {
  listAt,
  mentionsOf,
  placeArticles,
  renumber,
  withEntities,
  type Articles,
  type Catalogue,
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
  const { ids, titles, abstracts, publishedAt } = catalogue.articles;
  const [category, subcategory] = sectionsOf(catalogue.articles, article);
  return {
    id: ids[article],
    title: titles[article],
    abstract: abstracts?.[article] || undefined,
    category: category || undefined,
    subcategory: subcategory || undefined,
    publishedAt: Number.isNaN(publishedAt[article]) ? undefined : publishedAt[article],
    entities: mentionsOf(catalogue, article),
  };
}

/** A copy with each record at its place in `rows`, which may lie past the end. */
export function placeRecords(catalogue: Catalogue, records: ArticleRecord[], rows: Int32Array): Catalogue {
  const builder = new ArticlesBuilder(catalogue.articles.categoryNames);
  for (const record of records) builder.describe(record);
  // One pass over the catalogue's entities is far quicker than indexing them.
  const { entityIndex } = builder;
  const numbers = new Int32Array(entityIndex.size).fill(-1);
  catalogue.entityIds.forEach(
    (id, entity) => entityIndex.indexOf(id) >= 0 && (numbers[entityIndex.indexOf(id)] = entity),
  );
  const entityIds = [...catalogue.entityIds];
  entityIndex.ids.forEach((id, own) => numbers[own] < 0 && (numbers[own] = entityIds.push(id) - 1));
  const changed = builder.build();
  return {
    ...withEntities(catalogue, entityIds),
    articles: placeArticles(
      catalogue.articles,
      { ...changed, entities: renumber(changed.entities, (own) => numbers[own]) },
      rows,
    ),
  };
}
