import { IdIndex, inDegreesOf, type Graph } from '@newsloom/core';

/** A neighbour that more triples than this lead to, such as "human", relates nothing. */
const MAX_SHARED_IN_DEGREE = 100;

interface Neighbours {
  entity: number;
  tails: Set<number>;
  rare: number[];
}

/** What the graph says of entities: how well known each is, and which are related. */
export class Coherence {
  private readonly entities: IdIndex;
  private readonly inDegrees: Int32Array;
  private readonly neighbours: Map<string, Neighbours> = new Map();

  constructor(private readonly graph: Graph) {
    this.entities = new IdIndex(graph.entityIds);
    this.inDegrees = inDegreesOf(graph);
  }

  /** The entity's degree: the number of triples that it is in. */
  popularity(id: string): number {
    const entity = this.entities.indexOf(id);
    return entity < 0 ? 0 : this.inDegrees[entity] + this.tailsOf(entity).length;
  }

  /** 1 where a triple joins them, a half where they share a rare neighbour, and else 0. */
  between(leftId: string, rightId: string): number {
    const [left, right] = [this.neighboursOf(leftId), this.neighboursOf(rightId)];
    if (left.tails.has(right.entity) || right.tails.has(left.entity)) return 1;
    const [fewer, other] = left.rare.length < right.rare.length ? [left, right] : [right, left];
    return fewer.rare.some((tail) => other.tails.has(tail)) ? 0.5 : 0;
  }

  private neighboursOf(id: string): Neighbours {
    let known = this.neighbours.get(id);
    if (!known) {
      const entity = this.entities.indexOf(id);
      const tails = entity < 0 ? [] : [...this.tailsOf(entity)];
      const rare = tails.filter(
        (tail) => this.inDegrees[tail] > 1 && this.inDegrees[tail] <= MAX_SHARED_IN_DEGREE,
      );
      this.neighbours.set(id, (known = { entity, tails: new Set(tails), rare }));
    }
    return known;
  }

  private tailsOf(entity: number): Int32Array {
    return this.graph.tails.subarray(this.graph.offsets[entity], this.graph.offsets[entity + 1]);
  }
}
