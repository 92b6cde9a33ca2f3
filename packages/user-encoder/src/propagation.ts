import {
  distinctOf,
  entriesOf,
  InputError,
  joinLists,
  listAt,
  listCount,
  range,
  selectLists,
  selectRows,
  take,
  toLists,
  toVectors,
  type Graph,
  type Lists,
  type Vectors,
  type VectorsInput,
} from '@newsloom/core';
import { tripleSets, type TripleSet } from '@newsloom/kg-embed';
import {
  checkIndices,
  dotRows,
  gatherRows,
  identity,
  sharesOf,
  softmaxWithin,
  sumRows,
  Table,
  transformRows,
  type AnyPart,
  type ListsInput,
} from '@newsloom/layers';
import * as tf from '@tensorflow/tfjs-core';
import { z } from 'zod';

export interface Knowledge {
  graph: Graph;
  /** A row for each entity of the graph. */
  entityVectors: VectorsInput;
  /** For each article of the catalogue, its entities as numbered in the graph. */
  entities: ListsInput;
}

export const propagationShape = {
  triplesPerHop: z.int().min(1).max(1024).default(32),
  /** λ₂. */
  graphLossWeight: z.number().min(0).default(0.01),
};

/** The graph loss takes this many triples of each hop from a batch's clicks. */
const TRIPLES_FOR_LOSS = 64;

/** The heads, the relations and the tails, each with a list for each set. */
function joined(sets: TripleSet[]): Lists[] {
  return (['heads', 'relations', 'tails'] as const).map((role) => toLists(sets.map((set) => set[role])));
}

/** A reader's preference spreads from the clicked entities along the graph: RippleNet, and NRTEH's section 5.2.2. */
export class Propagation {
  readonly entityVectors: Vectors;
  readonly entities: Lists;
  private readonly table: tf.Tensor2D;
  private readonly graph: Graph;
  /** Each relation's matrix R, transposed, as one row. */
  private readonly matrices: Table;

  constructor(
    part: AnyPart,
    knowledge: Knowledge,
    private readonly options: {
      hops: number;
      triplesPerHop: number;
      graphLossWeight: number;
      graphAttention?: boolean;
      seed: number;
    },
    gain: number = 1,
  ) {
    this.graph = knowledge.graph;
    this.entityVectors = toVectors(knowledge.entityVectors, 'entityVectors');
    const { rows, dimensions: d } = this.entityVectors;
    if (rows !== this.graph.entityIds.length)
      throw new InputError(
        `There are ${rows} entity vectors for the graph's ${this.graph.entityIds.length} entities.`,
      );
    this.entities = toLists(knowledge.entities);
    checkIndices('The entity', this.entities.values, rows);
    this.table = part.addConstant(this.entityVectors);
    const first = { rows: 1, dimensions: d * d, data: identity(d, d, gain) };
    this.matrices = new Table(
      part,
      'relations',
      selectRows(first, new Int32Array(this.graph.relationIds.length)),
    );
  }

  /** Each reader's clicked entities. */
  clicked({ histories, articles }: { histories: Lists; articles: ArrayLike<number> }): Lists {
    checkIndices('The article', articles, listCount(this.entities));
    return joinLists(this.entities, { offsets: histories.offsets, values: take(articles, histories.values) });
  }

  /** Equation 16: Σ hopᵢ, where each hop is the query of the next. [queries, d]. `readers` says whose each query is. */
  apply(queries: tf.Tensor2D, clicked: Lists, readers: Int32Array = range(queries.shape[0])): tf.Tensor2D {
    // Equations 4 and 5.
    const sets = Array.from({ length: listCount(clicked) }, (_, reader) =>
      this.sample(listAt(clicked, reader), this.options.triplesPerHop),
    );
    let [query, sum] = [queries, tf.zerosLike(queries)];
    for (let hop = 0; hop < this.options.hops; hop++) {
      const [heads, relations, tails] = joined(sets.map((set) => set[hop]));
      if (heads.values.length === 0) break;
      const triples = selectLists(entriesOf(heads), readers);
      // Equation 14: xᵢ = softmax(kᵀ·Rᵢ·hᵢ). [queries · triples, 1]
      const x =
        this.options.graphAttention === false
          ? tf.tensor2d(sharesOf(triples.offsets), [triples.values.length, 1])
          : softmaxWithin(
              dotRows(query, this.relate(heads.values, relations.values), triples),
              triples.offsets,
            );
      // Equation 15: hop = Σ xᵢ·tᵢ; zero for a reader with no triples.
      query = sumRows(gatherRows(this.table, tails.values), triples, x);
      sum = tf.add(sum, query);
    }
    return sum;
  }

  /** RippleNet's graph loss: −λ₂ · Σ over hops of mean σ(tᵀ·R·h). */
  loss(clicked: Lists): tf.Scalar {
    const { graphLossWeight } = this.options;
    const hops = graphLossWeight > 0 ? this.sample(clicked.values, TRIPLES_FOR_LOSS) : [];
    const [heads, relations, tails] = joined(hops);
    if (heads.values.length === 0) return tf.scalar(0);
    const fit = tf.sum(
      tf.mul(this.relate(heads.values, relations.values), gatherRows(this.table, tails.values)),
      1,
    );
    return tf.sum(
      tf.mul(
        tf.sigmoid(fit),
        sharesOf(heads.offsets).map((share) => -graphLossWeight * share),
      ),
    );
  }

  private sample(entities: Int32Array, size: number): TripleSet[] {
    return tripleSets(this.graph, entities, { hops: this.options.hops, size, seed: this.options.seed });
  }

  /** Rᵢ·hᵢ for each triple. [triples, d] */
  private relate(heads: Int32Array, relations: Int32Array): tf.Tensor2D {
    const { distinct, places } = distinctOf(relations);
    return transformRows(gatherRows(this.table, heads), this.matrices.rows(distinct), places);
  }
}
