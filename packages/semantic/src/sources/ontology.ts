import {
  GraphBuilder,
  IdIndex,
  InputError,
  listAt,
  memoize,
  owners,
  type Catalogue,
  type Graph,
} from '@newsloom/core';
import { EntityLinker } from '@newsloom/entity-linker';
import { tokenize } from '@newsloom/text';
import { localName } from './hierarchy';
import type { Space } from './space';

/** In SKOS, RDFS or OWL. Its concepts are the nodes that have a label. */
export interface Ontology {
  graph?: Graph;
  labels?: ReadonlyMap<string, readonly string[]>;
}

const MAPPINGS = ['exactMatch', 'closeMatch', 'sameAs', 'equivalentClass'];
/** An entity reaches the concepts that its classes map to, up to this many steps above it. */
const CLASS_STEPS = 2;

/** An ontology's concepts, and the ways from an article to them. */
export class Concepts {
  readonly graph: Graph;
  readonly labels: ReadonlyMap<string, readonly string[]>;
  private readonly index: IdIndex;
  /** The concept that an entity's id stands for. */
  private readonly mapped: Map<string, number>;
  private readonly linker: EntityLinker;
  private readonly inCategory: (name: string) => number[] = memoize((name: string) =>
    this.inText(tokenize(name.slice(name.indexOf('/') + 1)).join(' ')),
  );

  constructor({ graph, labels }: Ontology) {
    if (!labels?.size)
      throw new InputError('The ontology has no labels, such as skos:prefLabel or rdfs:label.');
    this.labels = labels;
    this.index = new IdIndex(labels.keys());
    this.mapped = new Map(this.index.ids.map((id, concept) => [id, concept]));
    const builder = new GraphBuilder(this.index);
    owners(graph?.offsets ?? Int32Array.of(0)).forEach((node, edge) => {
      const { entityIds, relationIds, relations, tails } = graph as Graph;
      const [head, relation, tail] = [entityIds[node], relationIds[relations[edge]], entityIds[tails[edge]]];
      if (labels.has(head) && labels.has(tail)) builder.add(head, relation, tail);
      else if (labels.has(head) && MAPPINGS.includes(localName(relation)))
        this.mapped.set(tail, this.index.indexOf(head));
    });
    this.graph = builder.build();
    // Concepts are common nouns, which a headline often has in the other number.
    const numbers = (name: string): string[] => [name, name.endsWith('s') ? name.slice(0, -1) : `${name}s`];
    this.linker = new EntityLinker({
      labels: Array.from(
        labels,
        ([id, names]) => [id, names.flatMap((name) => numbers(name.toLowerCase()))] as const,
      ),
    });
  }

  /** By each concept's labels. */
  inText(text: string): number[] {
    return this.linker.spot(text).map((id) => this.index.indexOf(id));
  }

  /** The concepts in an article's title, its categories, and its entities and their classes. */
  inArticle({ articles }: Catalogue, entities: Space, article: number): number[] {
    const classes = [...entities.mentions(article)].flatMap((entity) => {
      const { nodes, costs } = entities.hierarchy.ancestors.from(entity);
      return nodes
        .filter((_, index) => costs[index] <= CLASS_STEPS)
        .flatMap((node) => this.mapped.get(entities.id(node)) ?? []);
    });
    return [
      ...this.inText(articles.titles[article]),
      ...[...listAt(articles.categories, article)].flatMap((category) =>
        this.inCategory(articles.categoryNames[category]),
      ),
      ...classes,
    ];
  }
}
