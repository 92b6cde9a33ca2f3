import type { Controls } from '@newsloom/core';

/** Wikidata's ids are a letter and a number. Triples are kept as those numbers: head, relation, tail, and so on. */
export type Triples = Int32Array;

/** An id, such as Q42 or P31; a name; and its rank: 0 for a label in the language, 1 for the label of all languages, 2 for an alias. */
export type NameRow = [id: string, name: string, rank: number];

export interface WikidataSource {
  /** Identifies the source in the keys of cached responses. */
  identity(): Promise<unknown>;
  /** How many ids it takes at once. */
  batchSize: number;
  /** The truthy statements that lead from these items to items, and their redirects, whose relation is REDIRECT. */
  triples(ids: string[], controls: Controls): Promise<Triples>;
  names(ids: string[], language: string, controls: Controls): Promise<NameRow[]>;
}

/** No property has this number. */
export const REDIRECT = 0;

export const IRIS = {
  redirect: 'http://www.w3.org/2002/07/owl#sameAs',
  entity: 'http://www.wikidata.org/entity/',
  direct: 'http://www.wikidata.org/prop/direct/',
  label: 'http://www.w3.org/2000/01/rdf-schema#label',
  alias: 'http://www.w3.org/2004/02/skos/core#altLabel',
};

/** Undefined for another language. Wikidata keeps a name that is the same everywhere under `mul`. */
export function rankOf(predicate: string, tag: string, language: string): number | undefined {
  const rank = [language, 'mul'].indexOf(tag.toLowerCase());
  return rank < 0 ? undefined : predicate === IRIS.alias ? 2 : rank;
}
