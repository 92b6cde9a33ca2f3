import {
  InputError,
  isZero,
  range,
  renumber,
  rowOf,
  selectLists,
  toVectors,
  type Catalogue,
  type Graph,
  type Vectors,
} from '@newsloom/core';
import { subgraph } from '@newsloom/kg-embed';
import type { Chosen } from './kind';
import { centreRows, meanOfKnown } from './centring';
import type { Computed, Featurizer } from './featurizer';
import type { GraphEmbedder } from './graph-embedders';
import type { FeatureJob } from './job';

type EntityFeatures = NonNullable<Computed['knowledge']>;
type Embedder = Chosen<GraphEmbedder>;

/** Models that go no further than this share their entity vectors. */
export const MIN_HOPS = 2;

/** Whether any triple starts at a title's entity. */
export function hasUsableGraph({ graph, articles }: Catalogue): boolean {
  return (
    graph !== undefined &&
    articles.entities.values.some((entity) => graph.offsets[entity + 1] > graph.offsets[entity])
  );
}

export function hasEntityVectors(catalogue: Catalogue, embedder: Embedder): boolean {
  const { articles, entityVectors } = catalogue;
  const hasOwn = (entity: number): boolean =>
    !embedder.kind.needs || (entityVectors !== undefined && !isZero(rowOf(entityVectors, entity)));
  return hasUsableGraph(catalogue) || articles.entities.values.some(hasOwn);
}

async function embed(
  job: FeatureJob,
  embedder: Embedder,
  entityIds: readonly string[],
  graph?: Graph,
): Promise<Vectors> {
  const inputs = graph && [graph.offsets, graph.relations, graph.tails, graph.relationIds.length];
  return job.stage('entities', [embedder], inputs, async () => {
    const what = `The graph embedder ${embedder.choice.name}`;
    const vectors = toVectors(await embedder.build({ entityIds, graph, controls: job.controls }), what);
    if (vectors.rows !== entityIds.length)
      throw new InputError(`${what} gave ${vectors.rows} vectors for ${entityIds.length} entities.`);
    return vectors;
  });
}

/** Section 5.1.2: vectors for the part of the graph within `hops` of the titles' entities. */
async function fromGraph(
  job: FeatureJob,
  embedder: Embedder,
  whole: Graph,
  hops: number,
): Promise<Omit<EntityFeatures, 'entities'>> {
  const { graph, entities } = subgraph(
    whole,
    job.data.catalogue.articles.entities.values,
    Math.max(MIN_HOPS, hops),
  );
  const rows = new Int32Array(whole.entityIds.length).fill(-1);
  entities.forEach((entity, row) => (rows[entity] = row));
  return { rows, graph, entityVectors: await embed(job, embedder, graph.entityIds, graph) };
}

async function withoutGraph(job: FeatureJob, embedder: Embedder): Promise<Omit<EntityFeatures, 'entities'>> {
  const { entityIds, entityVectors: own } = job.data.catalogue;
  const entityVectors = embedder.kind.needs && own ? own : await embed(job, embedder, entityIds);
  return {
    rows: range(entityVectors.rows).map((entity) => (isZero(rowOf(entityVectors, entity)) ? -1 : entity)),
    entityVectors,
  };
}

/** From the graph if there is one, else from given entity vectors, else none. */
async function entityFeatures(job: FeatureJob): Promise<EntityFeatures | undefined> {
  const { graphEmbedder: embedder, hops, settings } = job.spec;
  const { catalogue, fittable } = job.data;
  const graph = hasUsableGraph(catalogue) ? catalogue.graph : undefined;
  const lack = catalogue.graph
    ? "No triple of the graph starts at a title's entity"
    : 'The data has no graph';
  if (!hasEntityVectors(catalogue, embedder)) {
    const reason =
      catalogue.articles.entities.values.length === 0
        ? 'The titles have no entities'
        : `${lack}, and there are no entity vectors`;
    job.notes.push(`${reason}, so the text is used alone.`);
    return undefined;
  }
  if (!graph) job.notes.push(`${lack}, so the entity vectors are used alone, without their neighbours.`);
  const found = await (graph ? fromGraph(job, embedder, graph, hops) : withoutGraph(job, embedder));
  const entities = renumber(catalogue.articles.entities, (entity) => found.rows[entity]);
  const entityVectors = { ...found.entityVectors, data: found.entityVectors.data.slice() };
  if (settings.centre)
    centreRows(entityVectors, meanOfKnown(entityVectors, selectLists(entities, fittable).values));
  return { ...found, entities, entityVectors };
}

/** Entity vectors, and each article's entities among them. */
export const knowledge: Featurizer = {
  async fit(job, { computed }) {
    computed.knowledge = await entityFeatures(job);
  },
  async transform(articles, { computed }) {
    const { entities, rows } = computed.knowledge as EntityFeatures;
    return [[entities, renumber(articles.entities, (entity) => rows[entity] ?? -1)]];
  },
};
