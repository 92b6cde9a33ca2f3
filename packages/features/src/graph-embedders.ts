import type { Controls, Graph, VectorsInput } from '@newsloom/core';
import { GraphEmbedding, type GraphSettings } from '@newsloom/kg-embed';
import { z } from 'zod';
import type { Kind } from './kind';
import { vectorsFromFile } from './vector-file';

export interface GraphInputs {
  /** The result needs a row for each. */
  entityIds: readonly string[];
  /** Always there for a kind that `needs` it. */
  graph?: Graph;
  controls: Controls;
}

/** Gives each entity a vector. */
export type GraphEmbedder = Kind<GraphInputs, VectorsInput | Promise<VectorsInput>>;

/** Far less than link prediction needs. On validation clicks, more did no better. */
const BRIEF = { margin: { negatives: 1, epochs: 20 }, ranking: { negatives: 32, epochs: 5 } };
/** A small graph gets more epochs: enough for this many steps, up to the limit. */
const [MIN_STEPS, MAX_EPOCHS] = [200_000, 200];

function translation(model: GraphSettings['model'], summary: string): GraphEmbedder {
  return {
    summary,
    needs: 'graph',
    // Those left out follow from the loss and the graph.
    options: z.object({
      dimensions: z.int().min(1).max(512).default(50),
      epochs: z.int().min(1).optional(),
      loss: z.enum(['margin', 'softmax', 'self-adversarial']).default('softmax'),
      distance: z.enum(['l1', 'l2', 'squared-l2']).optional(),
      margin: z.number().min(0).optional(),
      negatives: z.int().min(1).max(4096).optional(),
      learningRate: z.number().positive().optional(),
    }),
    async build(inputs, options) {
      const graph = inputs.graph as Graph;
      const { negatives, epochs } = options.loss === 'margin' ? BRIEF.margin : BRIEF.ranking;
      const usual = {
        negatives,
        epochs: Math.max(epochs, Math.min(MAX_EPOCHS, Math.ceil(MIN_STEPS / graph.tails.length))),
      };
      return (await GraphEmbedding.fit(graph, { model, ...usual, ...options, ...inputs.controls })).entities
        .vectors;
    },
  };
}

export const GRAPH_EMBEDDERS: Record<string, GraphEmbedder> = {
  transe: translation('transe', 'h + r ≈ t'),
  transh: translation('transh', "The same, on each relation's hyperplane"),
  transr: translation('transr', "The same, in each relation's own space"),
  transd: translation('transd', 'The same, with a projection for each entity and relation'),
  file: {
    summary: 'Vectors from a file: an entity id and its numbers on each line',
    options: z.object({ path: z.string() }),
    build: ({ entityIds }, { path }) => vectorsFromFile(path, entityIds, 'an entity'),
  },
};
