// Reading a catalogue's articles.
import type { Articles, Catalogue } from './dataset';
import { entriesOf, listAt, selectLists, type Lists } from './lists';

export interface Mention {
  id: string;
  /** The words by which the title names it. */
  surfaceForms: readonly string[];
}

export type FieldValue = string | number | boolean | string[];

/** What an article carries for a page to show, and for filters. */
export interface Details {
  url?: string;
  image?: string;
  tags?: string[];
  fields?: Record<string, FieldValue>;
}

export function detailsOf({ details }: Articles, article: number): Details {
  return details?.[article] ? JSON.parse(details[article]) : {};
}

export type Texts = Pick<Articles, 'titles' | 'abstracts' | 'bodies'>;

/** The title, abstract and body, as far as the article has them. A body often begins with the abstract. */
export function fullText({ titles, abstracts, bodies }: Texts, article: number): string {
  const [abstract = '', body = ''] = [abstracts?.[article], bodies?.[article]];
  return [titles[article], body.startsWith(abstract) ? '' : abstract, body].filter(Boolean).join('\n');
}

export function hasMoreThanTitles({ abstracts = [], bodies = [] }: Texts): boolean {
  return abstracts.some(Boolean) || bodies.some(Boolean);
}

export function mentionsOf({ articles, entityIds }: Catalogue, article: number): Mention[] {
  return Array.from(listAt(articles.entities, article), (entity, place) => ({
    id: entityIds[entity],
    surfaceForms: articles.surfaceForms?.[articles.entities.offsets[article] + place] ?? [],
  }));
}

function formsAt({ values }: Lists, forms: Articles['surfaceForms']): (readonly string[])[] {
  return Array.from(values, (entry) => forms?.[entry] ?? []);
}

export function selectArticles(articles: Articles, rows: Int32Array): Articles {
  const pick = (column: readonly string[]): string[] => Array.from(rows, (row) => column[row]);
  return {
    ids: pick(articles.ids),
    titles: pick(articles.titles),
    abstracts: articles.abstracts && pick(articles.abstracts),
    bodies: articles.bodies && pick(articles.bodies),
    details: articles.details && pick(articles.details),
    categories: selectLists(articles.categories, rows),
    categoryNames: articles.categoryNames,
    entities: selectLists(articles.entities, rows),
    surfaceForms: formsAt(selectLists(entriesOf(articles.entities), rows), articles.surfaceForms),
    publishedAt: Float64Array.from(rows, (row) => articles.publishedAt[row]),
    describedCount: rows.length,
  };
}

/** `entityIds` begin with the catalogue's own. The others get no triples and no vector. */
export function withEntities(catalogue: Catalogue, entityIds: readonly string[]): Catalogue {
  const { graph, entityVectors } = catalogue;
  if (entityIds.length === catalogue.entityIds.length) return catalogue;
  const offsets = new Int32Array(entityIds.length + 1).fill(graph?.tails.length ?? 0);
  offsets.set(graph?.offsets ?? []);
  const data = new Float32Array(entityIds.length * (entityVectors?.dimensions ?? 0));
  data.set(entityVectors?.data ?? []);
  return {
    ...catalogue,
    entityIds,
    graph: graph && { ...graph, entityIds, offsets },
    entityVectors: entityVectors && { ...entityVectors, rows: entityIds.length, data },
  };
}
