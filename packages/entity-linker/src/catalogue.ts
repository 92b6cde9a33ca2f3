import {
  forEachRow,
  IdIndex,
  ListsBuilder,
  mentionsOf,
  range,
  withEntities,
  type Catalogue,
  type Controls,
} from '@newsloom/core';
import { EntityLinker, type AnnotatedText, type LinkerSources } from './linker';

export interface CatalogueOptions extends Controls {
  /** The articles whose text may be learned from. Default: all. */
  fittable?: Int32Array;
  /** A catalogue whose articles have entities, to learn names from. */
  annotated?: Catalogue;
  threshold?: number;
}

function annotationsOf(catalogue: Catalogue): AnnotatedText[] {
  const { titles, describedCount } = catalogue.articles;
  return titles
    .slice(0, describedCount)
    .map((text, article) => ({ text, entities: mentionsOf(catalogue, article) }));
}

/** A dictionary of the catalogue's labels, and the names in `annotated`. */
export function linkerSourcesOf(
  { articles, graph, labels = new Map() }: Catalogue,
  options: CatalogueOptions = {},
): LinkerSources {
  const { fittable = range(articles.describedCount), annotated, threshold } = options;
  const relations = new Set(graph?.relationIds);
  return {
    labels: [...labels].filter(([id]) => !relations.has(id) && !/^P\d+$/.test(id)),
    annotated: annotated && annotationsOf(annotated),
    texts: Array.from(fittable).flatMap((article) => [
      articles.titles[article],
      articles.abstracts?.[article] ?? '',
    ]),
    graph,
    threshold,
  };
}

export function linkerFor(catalogue: Catalogue, options?: CatalogueOptions): EntityLinker {
  return new EntityLinker(linkerSourcesOf(catalogue, options));
}

/** The catalogue, with entities found in each title that has none. Its labels are the dictionary. */
export async function linkCatalogue(
  catalogue: Catalogue,
  options: CatalogueOptions = {},
): Promise<Catalogue> {
  const { articles } = catalogue;
  const linker = linkerFor(catalogue, options);
  const [entityIndex, entities] = [new IdIndex(catalogue.entityIds), new ListsBuilder()];
  const surfaceForms: (readonly string[])[] = [];
  const linkTitle = (article: number): void => {
    const annotated = mentionsOf(catalogue, article);
    const mentions = annotated.length > 0 ? annotated : linker.mentions(articles.titles[article]);
    entities.addList(mentions.map(({ id }) => entityIndex.add(id)));
    for (const mention of mentions) surfaceForms.push(mention.surfaceForms);
  };
  await forEachRow(articles.ids.length, linkTitle, options);
  return {
    ...withEntities(catalogue, entityIndex.ids),
    articles: { ...articles, entities: entities.build(), surfaceForms },
  };
}
