import {
  InputError,
  type Catalogue,
  type Controls,
  type Graph,
  type Impressions,
  type Lists,
} from '@newsloom/core';
import { tokenize } from '@newsloom/text';
import type { Component } from '../scorer';
import { checkEnglish, synsetsIn } from '../wordnet/senses';
import { WordNet } from '../wordnet/wordnet';
import { corpusCounts, type CoOccurrence } from './co-occurrence';
import { PARENT_RELATIONS } from './hierarchy';
import { Concepts, type Ontology } from './ontology';
import { Space } from './space';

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

/** Throws if the data lacks what a component cannot do without. */
export async function checkNeed(
  need: Component['needs'],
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

/** The knowledge that the models draw on. Each source is prepared when it is first asked for. */
export class Sources {
  /** What finding the synsets took, where an earlier model had done it. */
  savedSeconds: number = 0;
  /** Once `synsets` has been asked for. */
  titleSynsets?: Lists;
  private readonly known: Partial<{
    entities: Space;
    concepts: Space;
    synsets: Promise<Space>;
    ontology: Concepts;
    counts: CoOccurrence;
    names: Map<string, number>;
  }> = {};

  constructor(
    readonly data: SourceData,
    private readonly options: SourceOptions,
    readonly controls: Controls,
  ) {}

  get entities(): Space {
    const { articles, entityIds, labels, graph } = this.data.catalogue;
    const none = new Int32Array();
    const own = (): Graph =>
      graph ?? {
        entityIds,
        relationIds: [],
        offsets: new Int32Array(entityIds.length + 1),
        relations: none,
        tails: none,
      };
    const label = (node: number): string =>
      labels?.get(entityIds[node])?.[0] ??
      articles.surfaceForms?.[articles.entities.values.indexOf(node)]?.[0] ??
      entityIds[node];
    return (this.known.entities ??= this.spaceOf('concept', own(), label, articles.entities));
  }

  get concepts(): Space {
    const { ontology } = this;
    if (!ontology) return this.entities;
    const { graph, labels } = ontology;
    const label = (node: number): string => labels.get(graph.entityIds[node])?.[0] ?? '';
    return (this.known.concepts ??= this.spaceOf(
      'concept',
      graph,
      label,
      ontology.mentionsIn(this.data.catalogue, this.entities),
    ));
  }

  get coOccurrence(): CoOccurrence {
    return (
      this.options.coOccurrence ?? (this.known.counts ??= corpusCounts(this.entities, this.data.fittable))
    );
  }

  synsets(): Promise<Space> {
    const prepare = async (): Promise<Space> => {
      const wordNet = await WordNet.load();
      const { catalogue, synsets } = this.data;
      const { synsets: mentions, savedSeconds } = synsets
        ? { synsets, savedSeconds: 0 }
        : await synsetsIn(catalogue.articles.titles, wordNet, this.controls);
      [this.titleSynsets, this.savedSeconds] = [mentions, savedSeconds];
      return this.spaceOf(
        'synset',
        wordNet.graph,
        (synset) => wordNet.label(synset),
        mentions,
        PARENT_RELATIONS,
      );
    };
    return (this.known.synsets ??= prepare());
  }

  /** The concepts that a reader's tag names: by a label, or by an id. */
  conceptsOf(tag: string): number[] {
    if (this.ontology) return this.ontology.inText(tag);
    const { entityIds, labels } = this.data.catalogue;
    const keyOf = (name: string): string => tokenize(name).join('');
    this.known.names ??= new Map(
      entityIds
        .flatMap((id, node) => [id, ...(labels?.get(id) ?? [])].map((name) => [keyOf(name), node] as const))
        .reverse(),
    );
    return [this.known.names.get(keyOf(tag)) ?? []].flat();
  }

  private get ontology(): Concepts | undefined {
    return this.options.ontology && (this.known.ontology ??= new Concepts(this.options.ontology));
  }

  private spaceOf(
    kind: Space['kind'],
    graph: Graph,
    label: Space['label'],
    mentions: Space['mentions'],
    parentRelations: readonly string[] | undefined = this.options.parentRelations,
  ): Space {
    return new Space({
      kind,
      graph,
      label,
      mentions,
      fittable: this.data.fittable,
      parentRelations: parentRelations ?? PARENT_RELATIONS,
    });
  }
}
