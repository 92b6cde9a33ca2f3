import {
  InputError,
  listAt,
  toLists,
  type Catalogue,
  type Controls,
  type Graph,
  type Impressions,
  type Lists,
} from '@newsloom/core';
import { checkEnglish, synsetsIn } from '../wordnet/senses';
import { WordNet } from '../wordnet/wordnet';
import { corpusCounts, type CoOccurrence } from './co-occurrence';
import { EditableLists } from './editable-lists';
import { EntityNames } from './entity-names';
import { PARENT_RELATIONS } from './hierarchy';
import { Concepts, type Ontology } from './ontology';
import { Space, type SpaceInputs } from './space';

export interface SourceOptions {
  /** Its concepts then take the place of the entities, except in the Bing component and SED. */
  ontology?: Ontology;
  /** The relations that lead to a parent. Default: P31, P279, subClassOf, type and broader. */
  parentRelations?: readonly string[];
  /** Default: counts among the articles. */
  coOccurrence?: CoOccurrence;
}

export interface SourceData {
  catalogue: Catalogue;
  /** The articles that anything may be counted in. */
  fittable: Int32Array;
  /** Its readers make the communities of UP and UP-q. */
  train?: Pick<Impressions, 'readers' | 'histories'>;
  /** Each title's synsets, where they have been found before. */
  synsets?: Lists;
}

export type Need = 'concepts' | 'entities' | 'graph' | 'English';

/** Throws if the data lacks what a component cannot do without. */
export async function checkNeed(
  need: Need,
  { articles, graph }: Catalogue,
  { ontology }: SourceOptions,
): Promise<void> {
  if (need === 'English')
    return checkEnglish(articles.titles.slice(0, articles.describedCount), await WordNet.load());
  if (need === 'concepts' && ontology) return;
  if (articles.entities.values.length === 0)
    throw new InputError(
      `It needs entities${need === 'concepts' ? ' or an ontology' : ''}, and these articles have none.`,
    );
  if (need === 'graph' && !graph) throw new InputError('It needs a graph, and this data has none.');
}

/**
 * The entity space has room for more entities than the catalogue has, so that a new one resizes none of the
 * scorers' arrays. The room is a share of the size, which makes rebuilds rare.
 */
const SPARE_ENTITY_SHARE = 0.25;
const MIN_SPARE_ENTITIES = 1024;

/** The catalogue's graph, followed by spare nodes without edges. */
function graphWithSpareNodes({ entityIds, graph }: Catalogue): Graph {
  const none = new Int32Array();
  const { relationIds = [], relations = none, tails = none, offsets = none } = graph ?? {};
  const spare = Math.max(MIN_SPARE_ENTITIES, Math.ceil(SPARE_ENTITY_SHARE * entityIds.length));
  const padded = new Int32Array(entityIds.length + spare + 1).fill(tails.length);
  padded.set(offsets);
  return { entityIds, relationIds, offsets: padded, relations, tails };
}

/** The knowledge that the models draw on. Each source is prepared when it is first asked for. */
export class Sources {
  /** The seconds that finding the synsets took, if they came from an earlier model's cache. */
  savedSeconds: number = 0;
  /** Set once `synsets` has been called. */
  titleSynsets?: EditableLists;
  private articleConcepts?: EditableLists;
  private entityNames?: EntityNames;
  /** The catalogue may change in place, so this keeps the edges that it had at first. */
  private readonly tails?: Int32Array;
  private readonly known: Partial<{
    entities: Space;
    concepts: Space;
    synsets: Promise<Space>;
    ontology: Concepts;
    counts: CoOccurrence;
    isCounted: Uint8Array;
  }> = {};

  constructor(
    readonly data: SourceData,
    private readonly options: SourceOptions,
    readonly controls: Controls,
  ) {
    this.tails = data.catalogue.graph?.tails;
  }

  get entities(): Space {
    // These read `data.catalogue` at each call, since `update` replaces it.
    const { data } = this;
    return (this.known.entities ??= this.spaceOf({
      kind: 'concept',
      graph: graphWithSpareNodes(data.catalogue),
      id: (node) => data.catalogue.entityIds[node],
      label(node) {
        const { articles, entityIds, labels } = data.catalogue;
        return (
          labels?.get(entityIds[node])?.[0] ??
          articles.surfaceForms?.[articles.entities.values.indexOf(node)]?.[0] ??
          entityIds[node]
        );
      },
      mentions: (article) => listAt(data.catalogue.articles.entities, article),
    }));
  }

  get concepts(): Space {
    const { ontology, entities } = this;
    if (!ontology) return entities;
    const { graph, labels } = ontology;
    const { catalogue } = this.data;
    const mentions = (this.articleConcepts ??= new EditableLists(
      toLists(
        catalogue.articles.titles.map((_, article) => ontology.inArticle(catalogue, entities, article)),
      ),
    ));
    return (this.known.concepts ??= this.spaceOf({
      kind: 'concept',
      graph,
      label: (node) => labels.get(graph.entityIds[node])?.[0] ?? '',
      mentions: (article) => mentions.get(article),
    }));
  }

  get coOccurrence(): CoOccurrence {
    return (
      this.options.coOccurrence ?? (this.known.counts ??= corpusCounts(this.entities, this.data.fittable))
    );
  }

  synsets(): Promise<Space> {
    const prepare = async (): Promise<Space> => {
      const wordNet = await WordNet.load();
      const { catalogue, synsets: stored } = this.data;
      const { synsets, savedSeconds } = stored
        ? { synsets: stored, savedSeconds: 0 }
        : await synsetsIn(catalogue.articles.titles, wordNet, this.controls);
      const mentions = new EditableLists(synsets);
      [this.titleSynsets, this.savedSeconds] = [mentions, savedSeconds];
      return this.spaceOf({
        kind: 'synset',
        graph: wordNet.graph,
        label: (synset) => wordNet.label(synset),
        mentions: (article) => mentions.get(article),
        parentRelations: PARENT_RELATIONS,
      });
    };
    return (this.known.synsets ??= prepare());
  }

  /** The concepts that a reader's tag names: by a label, or by an id. */
  conceptsOf(tag: string): number[] {
    if (this.ontology) return this.ontology.inText(tag);
    const { entityIds, labels } = this.data.catalogue;
    if (!this.entityNames || this.entityNames.labels !== labels) this.entityNames = new EntityNames(labels);
    return [this.entityNames.find(tag, entityIds) ?? []].flat();
  }

  /**
   * Takes in the new or replaced articles at `rows`, at a cost that depends only on them. Returns false if that
   * cannot be done and the sources must be rebuilt; `titleSynsets` is up to date either way.
   */
  async update(catalogue: Catalogue, rows: Int32Array, controls?: Controls): Promise<boolean> {
    const { titleSynsets, articleConcepts, known } = this;
    const spaces = [known.entities, known.concepts, await known.synsets];
    if (titleSynsets) {
      const titles = Array.from(rows, (row) => catalogue.articles.titles[row]);
      const { synsets } = await synsetsIn(titles, await WordNet.load(), controls);
      rows.forEach((row, index) => titleSynsets.set(row, listAt(synsets, index)));
    }
    const { entities } = known;
    if (entities && (catalogue.graph?.tails !== this.tails || catalogue.entityIds.length > entities.size))
      return false;
    if (rows.some((row) => this.isCounted(row))) return false;
    this.data.catalogue = catalogue;
    for (const row of rows) {
      if (known.ontology) articleConcepts?.set(row, known.ontology.inArticle(catalogue, this.entities, row));
      for (const space of spaces) space?.invalidate(row);
    }
    return true;
  }

  /** Whether the article is part of the document frequencies or of a training reader's profile. */
  private isCounted(article: number): boolean {
    if (!this.known.isCounted) {
      const { catalogue, fittable, train } = this.data;
      const isCounted = (this.known.isCounted = new Uint8Array(catalogue.articles.ids.length));
      for (const rows of [fittable, train?.histories.values ?? []])
        for (const row of rows) isCounted[row] = 1;
    }
    return this.known.isCounted[article] === 1;
  }

  private get ontology(): Concepts | undefined {
    return this.options.ontology && (this.known.ontology ??= new Concepts(this.options.ontology));
  }

  private spaceOf(
    inputs: Pick<SpaceInputs, 'kind' | 'graph' | 'label' | 'mentions'> & Partial<SpaceInputs>,
  ): Space {
    return new Space({
      id: (node) => inputs.graph.entityIds[node],
      fittable: this.data.fittable,
      parentRelations: this.options.parentRelations ?? PARENT_RELATIONS,
      ...inputs,
    });
  }
}
