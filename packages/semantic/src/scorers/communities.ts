// Cantador's communities of interest: equations 5 and 6.
import { listAt, topIndices } from '@newsloom/core';
import { reasonOf, type Component, type Reader } from '../scorer';
import type { Sources } from '../sources/sources';
import { SparseAccumulator, type Terms } from '../sparse-accumulator';
import { preferencesOf, unitWeights } from './context';

/** Clustering takes cubic time, so only the concepts that most readers have are in a layer. */
const MAX_CONCEPTS = 400;
const NONE = new Int32Array();

/** A vector's part in each layer: its concepts' places there, and its weights scaled to length 1. */
type Projections = Map<number, { places: number[]; unit: number[]; sum: number }>;

/** Each training reader's preferences, from the longest history that the log has. */
function profilesOf({ concepts, data: { train } }: Sources, historyLength: number): Map<number, Terms> {
  const histories = new Map<number, Int32Array>();
  train?.readers.forEach((id, row) => {
    const history = listAt(train.histories, row);
    if (history.length > (histories.get(id)?.length ?? 0)) histories.set(id, history);
  });
  const [weighting, accumulator] = [unitWeights(concepts), new SparseAccumulator(concepts.size)];
  const profileOf = (history: Int32Array): Terms =>
    preferencesOf(accumulator, weighting, {
      history: history.subarray(-historyLength),
      liked: NONE,
      disliked: NONE,
      tags: NONE,
      id: -1,
    }).toTerms();
  return new Map(Array.from(histories, ([id, history]) => [id, profileOf(history)]));
}

/** Hierarchical clusters of the concepts, by the cosine of their weights across readers. */
async function findLayers(profiles: Terms[], size: number, count: number): Promise<number[][]> {
  const readers = new Int32Array(size);
  for (const { nodes } of profiles) for (const node of nodes) readers[node]++;
  const concepts = topIndices(readers, MAX_CONCEPTS).filter((node) => readers[node] > 0);
  if (concepts.length < 2) return concepts.map((node) => [node]);
  const places = new Map(concepts.map((node, place) => [node, place]));
  const products = concepts.map(() => concepts.map(() => 0));
  for (const { nodes, weights } of profiles) {
    const entries = Array.from(nodes, (node, index) => [places.get(node) ?? -1, weights[index]]).filter(
      ([place]) => place >= 0,
    );
    for (const [left, a] of entries) for (const [right, b] of entries) products[left][right] += a * b;
  }
  const distances = products.map((row, left) =>
    row.map((product, right) =>
      Math.max(0, 1 - (product / Math.sqrt(products[left][left] * products[right][right]) || 0)),
    ),
  );
  const tree = (await import('ml-hclust')).agnes(distances, { method: 'ward', isDistanceMatrix: true });
  return tree
    .group(Math.min(count, concepts.length))
    .children.map((layer) => layer.indices().map((place) => concepts[place]));
}

class Layers {
  private readonly locations: Map<number, [layer: number, place: number]> = new Map();
  /** For each layer, Σ ŷ·ŷᵀ and Σ ŷ over the readers. With them, a sum over all readers is one product. */
  private readonly squares: Float64Array[][];
  private readonly sums: Float64Array[];

  constructor(
    readonly members: number[][],
    private readonly profiles: Map<number, Terms>,
  ) {
    members.forEach((nodes, layer) =>
      nodes.forEach((node, place) => this.locations.set(node, [layer, place])),
    );
    this.sums = members.map(({ length }) => new Float64Array(length));
    this.squares = members.map((nodes) => nodes.map(() => new Float64Array(nodes.length)));
    for (const profile of profiles.values()) {
      for (const [layer, { places, unit }] of this.project(profile)) {
        places.forEach((left, index) => {
          this.sums[layer][left] += unit[index];
          places.forEach((right, other) => (this.squares[layer][left][right] += unit[index] * unit[other]));
        });
      }
    }
  }

  project({ nodes, weights }: Terms): Projections {
    const projections: Projections = new Map();
    for (let index = 0; index < nodes.length; index++) {
      const location = this.locations.get(nodes[index]);
      if (!location || weights[index] === 0) continue;
      const projection = projections.get(location[0]) ?? { places: [], unit: [], sum: 0 };
      projections.set(location[0], projection);
      projection.places.push(location[1]);
      projection.unit.push(weights[index]);
      projection.sum += weights[index];
    }
    for (const projection of projections.values()) {
      const length = Math.hypot(...projection.unit);
      projection.unit = projection.unit.map((weight) => weight / length);
    }
    return projections;
  }

  /** sim(x, C_q) */
  affinity(projections: Projections, layer: number): number {
    return (projections.get(layer)?.sum ?? 0) / this.members[layer].length;
  }

  /** For each layer, Σ_{y ≠ u} nsim_q(u, y)·ŷ. */
  preferencesFor(u: Projections, { id }: Reader): Map<number, Float64Array> {
    const self = this.project(this.profiles.get(id) ?? { nodes: [], weights: [] });
    const tastes = new Map<number, Float64Array>();
    for (const [layer, { places, unit }] of u) {
      const taste = new Float64Array(this.members[layer].length);
      let total = 0;
      places.forEach((place, index) => {
        total += unit[index] * this.sums[layer][place];
        this.squares[layer][place].forEach((product, other) => (taste[other] += unit[index] * product));
      });
      const selfProjection = self.get(layer) ?? { places: [], unit: [] };
      const withSelf = selfProjection.places.reduce(
        (sum, place, index) => sum + selfProjection.unit[index] * (unit[places.indexOf(place)] ?? 0),
        0,
      );
      selfProjection.places.forEach(
        (place, index) => (taste[place] -= withSelf * selfProjection.unit[index]),
      );
      if (total - withSelf > 1e-9)
        tastes.set(
          layer,
          taste.map((sum) => (Math.abs(sum) < 1e-9 ? 0 : sum / (total - withSelf))),
        );
    }
    return tastes;
  }
}

/** UP weighs every layer by its share of the article (5). UP-q takes the reader's nearest layer alone (6). */
export function communities(usesAllLayers: boolean): Component {
  return {
    needs: 'concepts',
    defaults: { layers: 8 },
    grid: () => ({ layers: [2, 8, 24] }),
    async build(sources, { layers: count, historyLength }) {
      const space = sources.concepts;
      const profiles = profilesOf(sources, historyLength);
      const layers = new Layers(await findLayers([...profiles.values()], space.size, count), profiles);
      const [weighting, accumulator] = [unitWeights(space), new SparseAccumulator(space.size)];
      return (reader) => {
        const u = layers.project(preferencesOf(accumulator, weighting, reader).toTerms());
        const tastes = layers.preferencesFor(u, reader);
        const [nearest] = topIndices(
          layers.members.map((_, layer) => layers.affinity(u, layer)),
          1,
        );
        return (article, reasons) => {
          const v = layers.project(weighting(article));
          const whole = [...v.keys()].reduce((sum, layer) => sum + layers.affinity(v, layer), 0);
          let score = 0;
          for (const [layer, { places, unit }] of v) {
            const share = usesAllLayers ? layers.affinity(v, layer) / whole : Number(layer === nearest);
            places.forEach((place, index) => {
              const term = share * (tastes.get(layer)?.[place] ?? 0) * unit[index];
              if (term !== 0) reasons?.push(reasonOf(space, [layers.members[layer][place]], term));
              score += term;
            });
          }
          return score || NaN;
        };
      };
    },
  };
}
