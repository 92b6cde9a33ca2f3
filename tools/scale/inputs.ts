// Generated data sets of a given shape. They show speed and memory, never accuracy.
import {
  GraphBuilder,
  IdIndex,
  listAt,
  ListsBuilder,
  owners,
  Random,
  type Catalogue,
  type Dataset,
  type Graph,
} from '@newsloom/core';
import { generateNewsroom } from '@newsloom/datasets';

export interface Shape {
  readers: number;
  articles: number;
  impressions: number;
  triples: number;
}

export const SHAPES = {
  paper: { readers: 132_747, articles: 511_726, impressions: 1_116_589, triples: 7_558_695 },
  'mind-small': { readers: 94_057, articles: 65_238, impressions: 230_000, triples: 1_000_000 },
} satisfies Record<string, Shape>;

/** The paper's titles have 10.3 words and 3.8 entities. It does not give the rest, so that is as in MIND and Wikidata. */
const ADDED = { words: 3, entities: 2.8, clicks: 17 };
const [CANDIDATES, RELATIONS, TRIPLES_PER_ENTITY] = [37, 800, 8];

/** Below `limit`, with a chance that falls as 1 / rank. */
function zipf(limit: number, random: Random): number {
  return Math.floor((limit + 1) ** random.next()) - 1;
}

/** The planted triples, and random ones up to the wanted number. */
function fillGraph(
  { entityIds, relationIds, offsets, relations, tails }: Graph,
  triples: number,
  random: Random,
): Graph {
  const index = new IdIndex(entityIds);
  while (index.size < triples / TRIPLES_PER_ENTITY) index.add(`Q${index.size}`);
  const [graph, { ids, size }] = [new GraphBuilder(index), index];
  owners(offsets).forEach((head, edge) =>
    graph.add(entityIds[head], relationIds[relations[edge]], entityIds[tails[edge]]),
  );
  // Half of the tails are hubs.
  const drawn = new Set<number>();
  while (graph.size < triples) {
    const [head, relation] = [random.below(size), zipf(RELATIONS, random)];
    const tail = random.next() < 0.5 ? random.below(size) : zipf(size, random);
    if (drawn.size < drawn.add((head * RELATIONS + relation) * size + tail).size)
      graph.add(ids[head], `P${relation}`, ids[tail]);
  }
  return graph.build();
}

/** The newsroom's small vocabulary and single entities would make every stage too easy. */
function enrich({ articles, graph: planted }: Catalogue, triples: number, random: Random): Catalogue {
  const graph = fillGraph(planted as Graph, triples, random);
  const vocabulary = Math.round(40 * articles.ids.length ** 0.6);
  const entities = new ListsBuilder();
  const titles = articles.titles.map((title, article) => {
    const count = Math.floor(ADDED.entities + random.next());
    const added = Array.from({ length: count }, () => random.below(graph.entityIds.length));
    entities.addList([...new Set([...listAt(articles.entities, article), ...added])]);
    return [
      title,
      ...Array.from({ length: ADDED.words }, () => `w${zipf(vocabulary, random).toString(36)}`),
    ].join(' ');
  });
  return {
    articles: { ...articles, titles, entities: entities.build(), surfaceForms: undefined },
    entityIds: graph.entityIds,
    graph,
  };
}

export function generateShape({ triples, ...sizes }: Shape): Dataset {
  const random = new Random(1);
  const dataset = generateNewsroom({
    ...sizes,
    candidates: CANDIDATES,
    towns: Math.ceil(sizes.articles / 2000),
  });
  const [log] = dataset.parts;
  // Every reader appears.
  for (let reader = 0; reader < sizes.readers; reader++)
    log.readers[Math.floor((reader * sizes.impressions) / sizes.readers)] = reader;
  const histories = new ListsBuilder();
  log.readers.forEach((reader, impression) => {
    const own = new Random(reader);
    for (let click = own.below(2 * ADDED.clicks + 1); click > 0; click--)
      histories.push(own.below(sizes.articles >> 1));
    histories.addList(listAt(log.histories, impression));
  });
  return {
    ...dataset,
    catalogue: enrich(dataset.catalogue, triples, random),
    parts: [{ ...log, histories: histories.build() }],
  };
}
