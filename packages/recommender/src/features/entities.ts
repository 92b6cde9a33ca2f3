import {
  isZero,
  listAt,
  listCount,
  ListsBuilder,
  range,
  rowOf,
  selectLists,
  type Graph,
  type Lists,
  type TrainingData,
  type Vectors,
} from '@newsloom/core';
import { GraphEmbedding, subgraph } from '@newsloom/kg-embed';
import { cached } from './cache';
import { centreRows, meanOfKnown } from './centring';
import type { FeatureJob } from './context';
import type { FeatureSettings } from './settings';

export interface EntityFeatures {
  /** Each article's entities that have a vector, as its rows. */
  entities: Lists;
  entityVectors: Vectors;
  /** Numbered like the vectors. */
  graph?: Graph;
}

/** Renumbers each list's entities, and drops those that get -1. */
function renumber(lists: Lists, numbers: Int32Array): Lists {
  const kept = new ListsBuilder();
  for (let list = 0; list < listCount(lists); list++) {
    for (const entity of listAt(lists, list)) if (numbers[entity] >= 0) kept.push(numbers[entity]);
    kept.endList();
  }
  return kept.build();
}

/** Section 5.1.2: TransE on the part of the graph within `hops` of the titles' entities. */
async function fromGraph(
  whole: Graph,
  mentions: Lists,
  hops: number,
  settings: FeatureSettings['graph'],
  job: FeatureJob,
): Promise<EntityFeatures | undefined> {
  const began = performance.now();
  const { graph, entities } = subgraph(whole, mentions.values, Math.max(1, hops));
  if (graph.tails.length === 0) return undefined;
  job.seconds += (performance.now() - began) / 1000;
  const { seed, threads } = job.context;
  const { offsets, relations, tails } = graph;
  const inputs = {
    offsets,
    relations,
    tails,
    relationCount: graph.relationIds.length,
    settings,
    seed,
    threads,
  };
  const fit = async (): Promise<Vectors> =>
    (await GraphEmbedding.fit(graph, { ...settings, ...job.context })).entities.vectors;
  const { value: entityVectors, seconds } = await cached(job.cacheFolder, 'entities', inputs, fit);
  job.seconds += seconds;
  const numbers = new Int32Array(whole.entityIds.length).fill(-1);
  entities.forEach((entity, number) => (numbers[entity] = number));
  return { entities: renumber(mentions, numbers), entityVectors, graph };
}

function fromVectors(vectors: Vectors, mentions: Lists): EntityFeatures | undefined {
  const entities = renumber(
    mentions,
    range(vectors.rows).map((entity) => (isZero(rowOf(vectors, entity)) ? -1 : entity)),
  );
  return entities.values.length > 0
    ? { entities, entityVectors: { ...vectors, data: vectors.data.slice() } }
    : undefined;
}

/** From the graph if there is one, else from the data's own entity vectors, else none. */
export async function entityFeatures(
  { catalogue, fittable }: TrainingData,
  hops: number,
  settings: FeatureSettings,
  job: FeatureJob,
): Promise<EntityFeatures | undefined> {
  const { graph, entityVectors, articles } = catalogue;
  const features =
    (graph && (await fromGraph(graph, articles.entities, hops, settings.graph, job))) ??
    (entityVectors && fromVectors(entityVectors, articles.entities));
  if (!features?.graph) {
    const lack = graph ? "No triple of the graph starts at a title's entity" : 'The data has no graph';
    if (articles.entities.values.length === 0)
      job.notes.push('The titles have no entities, so topics are used alone.');
    else if (features) job.notes.push(`${lack}, so the entity vectors are used alone, without propagation.`);
    else job.notes.push(`${lack}, and there are no entity vectors, so topics are used alone.`);
  }
  if (features && settings.centre)
    centreRows(
      features.entityVectors,
      meanOfKnown(features.entityVectors, selectLists(features.entities, fittable).values),
    );
  return features;
}
