import type { Component } from './scorer';
import { relatedness, shortestDistance } from './scorers/articles';
import { communities } from './scorers/communities';
import { contextAware } from './scorers/context';
import { bing, ontologySimilarity, synsetSimilarity } from './scorers/pairs';
import { domainImportance, hierarchicalMatch, rankedSemantic } from './scorers/ranks';
import { expandedFrequencies, frequencies, ontologyFrequencies } from './scorers/vectors';

export interface Definition {
  summary: string;
  /** With two, the score is α·first + (1 − α)·second. With three, α·first + β·second + (1 − α − β)·third. */
  components: Component[];
  /** Blends raw scores (equation 41), instead of scaling each component to [0, 1] within a request (equation 21). */
  skipsScaling?: boolean;
}

const [cfIdfPlus, sfIdfPlus, pmi] = [
  expandedFrequencies('concept'),
  expandedFrequencies('synset'),
  bing(false),
];

/** The models of Iana, Alam and Paulheim's survey of knowledge-aware news recommenders. */
export const MODELS = {
  cantador: { summary: 'Preferences and context, spread along relations', components: [contextAware] },
  up: { summary: 'What similar readers like, in every layer of concepts', components: [communities(true)] },
  'up-q': { summary: "The same, in the reader's nearest layer", components: [communities(false)] },
  'cf-idf': { summary: 'TF-IDF on concepts', components: [frequencies('concept')] },
  'cf-idf-plus': { summary: 'The same, with related concepts', components: [cfIdfPlus] },
  'sf-idf': { summary: 'TF-IDF on WordNet synsets', components: [frequencies('synset')] },
  'sf-idf-plus': { summary: 'The same, with related synsets', components: [sfIdfPlus] },
  'of-idf': { summary: 'Concept weights, with likes and dislikes', components: [ontologyFrequencies] },
  'bing-sf-idf': {
    summary: 'Co-occurrence of entities, and sf-idf',
    components: [pmi, frequencies('synset')],
  },
  'bing-sf-idf-plus': { summary: 'Co-occurrence of entities, and sf-idf-plus', components: [pmi, sfIdfPlus] },
  'bing-cf-idf-plus': { summary: 'Co-occurrence of entities, and cf-idf-plus', components: [pmi, cfIdfPlus] },
  'bing-csf-idf-plus': {
    summary: 'Co-occurrence of entities, cf-idf-plus and sf-idf-plus',
    components: [pmi, cfIdfPlus, sfIdfPlus],
  },
  getahun: { summary: "The overlap of concepts' neighbourhoods", components: [relatedness] },
  rsr: { summary: 'Ranks of the clicked and the related concepts', components: [rankedSemantic(false)] },
  'rsr-2': {
    summary: "The same, with the article's related concepts too",
    components: [rankedSemantic(true)],
  },
  epaper: { summary: 'Matches up to two levels apart in the hierarchy', components: [hierarchicalMatch] },
  magellan: {
    summary: "Centrality and prestige among the reader's concepts",
    components: [domainImportance],
  },
  ss: { summary: 'The mean similarity of synsets', components: [synsetSimilarity(false)] },
  'bing-ss': {
    summary: 'The top pairs of entities and of synsets',
    components: [bing(true), synsetSimilarity(true)],
    skipsScaling: true,
  },
  obsm: { summary: 'Distance and depth in the hierarchy', components: [ontologySimilarity] },
  sed: { summary: 'The shortest distance between entities', components: [shortestDistance] },
} satisfies Record<string, Definition>;

export type SemanticName = keyof typeof MODELS;
export const SEMANTIC_NAMES = Object.keys(MODELS) as SemanticName[];

/** Each option's value before any fitting, and the values of those that are text. */
export function optionsOf(name: SemanticName): {
  defaults: Component['defaults'];
  choices: NonNullable<Component['choices']>;
} {
  const { components }: Definition = MODELS[name];
  const shares = [{}, { alpha: 0.5 }, { alpha: 0.3, beta: 0.3 }][components.length - 1];
  return {
    defaults: Object.assign({ historyLength: 50 }, ...components.map(({ defaults }) => defaults), shares),
    choices: Object.assign({}, ...components.map(({ choices }) => choices)),
  };
}
