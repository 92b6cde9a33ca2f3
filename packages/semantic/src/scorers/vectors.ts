// Weighted concepts and synsets, compared by their cosine: equations 7 to 15, 22 and 23.
import { topIndices } from '@newsloom/core';
import type { Component, Parameters, Scorer } from '../scorer';
import type { Sources } from '../sources/sources';
import type { Space } from '../sources/space';
import { SparseAccumulator } from '../sparse-accumulator';
import { addFeedback, cosineScorer, expanded, frequencyIdf, RELATION, type Weighting } from './profiles';

const RELATION_WEIGHTS = [0, 0.1, 0.3, 0.6];
/** This many of the commonest relations get a weight of their own. */
const FITTED_RELATIONS = 6;
/** A like counts as two clicks, and a dislike against one. */
const FEEDBACK = { like: 2, dislike: -1 };

function cosine(space: Space, weighting: Weighting, { like, dislike }: Parameters): Scorer {
  const profile = new SparseAccumulator(space.size);
  return (reader) => {
    addFeedback(profile.clear(), weighting, reader, like, dislike);
    if (space.kind === 'concept') for (const node of reader.tags) profile.add(node, space.idf(node));
    return cosineScorer(space, profile, weighting);
  };
}

function commonestRelations({ graph, frequencies, size }: Space): string[] {
  const uses = new Float64Array(graph.relationIds.length);
  for (let node = 0; node < size; node++)
    for (let edge = graph.offsets[node]; edge < graph.offsets[node + 1]; edge++)
      uses[graph.relations[edge]] += frequencies[node];
  return topIndices(uses, FITTED_RELATIONS).map((relation) => graph.relationIds[relation]);
}

const SPACES = {
  concept: { needs: 'concepts', of: async (sources: Sources) => sources.concepts },
  synset: { needs: 'English', of: (sources: Sources) => sources.synsets() },
} as const;

/** CF-IDF and SF-IDF. */
export function frequencies(kind: Space['kind']): Component {
  return {
    needs: SPACES[kind].needs,
    defaults: FEEDBACK,
    async build(sources, parameters) {
      const space = await SPACES[kind].of(sources);
      return cosine(space, frequencyIdf(space), parameters);
    },
  };
}

/** CF-IDF+ and SF-IDF+. */
export function expandedFrequencies(kind: Space['kind']): Component {
  const usual = `${kind}Weight`;
  return {
    needs: SPACES[kind].needs,
    defaults: { ...FEEDBACK, [usual]: 0.3 },
    async grid(sources) {
      const relationKeys = commonestRelations(await SPACES[kind].of(sources)).map((id) => RELATION + id);
      return Object.fromEntries([usual, ...relationKeys].map((name) => [name, RELATION_WEIGHTS]));
    },
    async build(sources, parameters) {
      const space = await SPACES[kind].of(sources);
      return cosine(space, expanded(space, frequencyIdf(space), parameters, parameters[usual]), parameters);
    },
  };
}

/** OF-IDF: equation 22's weights, with equation 23's feedback. α is 1, since a cosine ignores the profile's length. */
export const ontologyFrequencies: Component = {
  needs: 'concepts',
  defaults: FEEDBACK,
  grid: () => ({ like: [1, 2, 4], dislike: [0, -0.5, -1, -2] }),
  build: async ({ concepts }, parameters) => cosine(concepts, frequencyIdf(concepts, 'largest'), parameters),
};
