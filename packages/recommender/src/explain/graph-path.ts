import { inDegreesOf, listAt, memoizeWeakly, mentionsOf, type Catalogue, type Graph } from '@newsloom/core';

interface Named {
  id: string;
  label?: string;
}

/** From an entity of a clicked article to one of the recommended article. */
export interface GraphPath {
  /** The clicked article. */
  from: string;
  /** A lone entity is one that both name. */
  entities: Named[];
  /** Between each entity and the next. `reversed` means that the triple leads from the next to this one. */
  relations: (Named & { reversed: boolean })[];
  /** With arrows. */
  text: string;
  /** In a reader's words, where every part has a label. */
  sentence?: string;
}

interface Step {
  relation: number;
  reversed: boolean;
}

interface Route {
  nodes: number[];
  steps: Step[];
}

/** Of a hub's triples, only the first are followed. */
const MAX_EDGES = 500;
const MIN_HUB_DEGREE = 20;
const inDegrees = memoizeWeakly(inDegreesOf);

function* edgesOf(graph: Graph | undefined, head: number): Generator<{ relation: number; tail: number }> {
  if (!graph) return;
  const { offsets, relations, tails } = graph;
  for (let at = offsets[head]; at < Math.min(offsets[head + 1], offsets[head] + MAX_EDGES); at++)
    yield { relation: relations[at], tail: tails[at] };
}

/** Up to two triples long: along the triples, as propagation goes, or to a tail that both ends have. */
function* routesBetween(graph: Graph | undefined, start: number, ends: Int32Array): Generator<Route> {
  if (ends.includes(start)) return yield { nodes: [start], steps: [] };
  const backwards = new Map<number, { end: number; step: Step }>();
  for (const end of ends)
    for (const { relation, tail } of edgesOf(graph, end))
      backwards.set(tail, { end, step: { relation, reversed: true } });
  const direct = backwards.get(start);
  if (direct) yield { nodes: [start, direct.end], steps: [direct.step] };
  for (const { relation, tail: middle } of edgesOf(graph, start)) {
    const first = { relation, reversed: false };
    if (ends.includes(middle)) yield { nodes: [start, middle], steps: [first] };
    if (ends.includes(middle) || middle === start) continue;
    const shared = backwards.get(middle);
    if (shared) yield { nodes: [start, middle, shared.end], steps: [first, shared.step] };
    for (const next of edgesOf(graph, middle))
      if (ends.includes(next.tail))
        yield {
          nodes: [start, middle, next.tail],
          steps: [first, { relation: next.relation, reversed: false }],
        };
  }
}

/** An entity that so many triples lead to, such as a large country, relates nothing. */
function isHub(graph: Graph | undefined, node: number): boolean {
  return (
    graph !== undefined &&
    inDegrees(graph)[node] > Math.max(MIN_HUB_DEGREE, Math.sqrt(graph.tails.length) / 4)
  );
}

/** "A is a member of B", or "A's employer is B". */
function clause(head: string, relation: string, tail: string): string {
  if (/^(is|has|was) /.test(relation)) return `${head} ${relation} ${tail}`;
  return / (of|by|in|to|from|at|on|with|for|after)$/.test(relation)
    ? `${head} is ${relation} ${tail}`
    : `${head}’s ${relation} is ${tail}`;
}

function sentenceOf({ entities, relations }: Pick<GraphPath, 'entities' | 'relations'>): string {
  const names = entities.map(({ label }) => String(label));
  const clauses = relations.map(({ label, reversed }, step) =>
    clause(names[step + Number(reversed)], String(label), names[step + Number(!reversed)]),
  );
  return clauses.length > 0
    ? `You read about ${names[0]}: ${clauses.join(', and ')}`
    : `More about ${names[0]}`;
}

/** A short route says more than a long one, and one through a well-known entity says little. */
function strengthOf({ nodes }: Route, graph: Graph | undefined): number {
  if (nodes.length < 3 || !graph) return 1 / nodes.length;
  return 1 / (2 * Math.log2(2 + inDegrees(graph)[nodes[1]]));
}

/** The route with the highest click weight · strength. One whose every part has a label comes before any other. */
export function pathTo(
  catalogue: Catalogue,
  clicks: { row: number; weight: number }[],
  article: number,
): GraphPath | undefined {
  const { articles, entityIds, graph, labels } = catalogue;
  const mentions = [article, ...clicks.map(({ row }) => row)].flatMap((row) => mentionsOf(catalogue, row));
  const inTitles = new Map(mentions.map(({ id, surfaceForms }) => [id, surfaceForms[0]]));
  // An id that is no code is a name itself.
  const named = (id: string): Named => ({
    id,
    label: labels?.get(id)?.[0] ?? inTitles.get(id) ?? (/\d/.test(id) ? undefined : id),
  });
  let best: (Omit<GraphPath, 'text'> & { isLabelled: boolean; worth: number }) | undefined;
  for (const { row, weight } of clicks) {
    for (const start of listAt(articles.entities, row)) {
      for (const route of routesBetween(graph, start, listAt(articles.entities, article))) {
        if (route.nodes.some((node) => isHub(graph, node))) continue;
        const worth = weight * strengthOf(route, graph);
        if (best?.isLabelled && worth <= best.worth) continue;
        const entities = route.nodes.map((node) => named(entityIds[node]));
        const relations = route.steps.map(({ relation, reversed }) => ({
          ...named(graph?.relationIds[relation] ?? ''),
          reversed,
        }));
        const isLabelled = [...entities, ...relations].every(({ label }) => label !== undefined);
        if (!best || (isLabelled === best.isLabelled ? worth > best.worth : isLabelled))
          best = { from: articles.ids[row], entities, relations, isLabelled, worth };
      }
    }
  }
  if (!best) return undefined;
  const { from, entities, relations, isLabelled } = best;
  const arrows = relations.map(({ id, label = id, reversed }) =>
    reversed ? ` ←${label}– ` : ` –${label}→ `,
  );
  return {
    from,
    entities,
    relations,
    text: entities.map(({ id, label = id }, at) => label + (arrows[at] ?? '')).join(''),
    sentence: isLabelled ? sentenceOf(best) : undefined,
  };
}
