import {
  IdIndex,
  listAt,
  listCount,
  ListsBuilder,
  selectRows,
  take,
  type Graph,
  type Lists,
  type Vectors,
} from '@newsloom/core';
import { tripleSets, type TripleSet } from '@newsloom/kg-embed';
import { frozenRows, gatherRows, Padded, weightedSum, type AnyPart } from '@newsloom/layers';
import * as tf from '@tensorflow/tfjs-core';

/** The graph loss takes this many of a batch's triples. */
const TRIPLES_FOR_LOSS = 64;

/** One hop's triples for a batch of readers, one reader after another. */
export interface Hop extends TripleSet {
  offsets: Int32Array;
}

function joinSets(sets: TripleSet[]): Hop {
  const [heads, relations, tails] = (['heads', 'relations', 'tails'] as const).map((part) => {
    const joined = new ListsBuilder();
    for (const set of sets) joined.addList(set[part]);
    return joined.build();
  });
  return { offsets: heads.offsets, heads: heads.values, relations: relations.values, tails: tails.values };
}

/** NRTEH's section 5.2.2: a reader's preference spreads from the clicked entities along the graph. */
export class Propagation {
  /** Each relation's matrix R, transposed: [relations, d, d]. */
  private readonly matrices: tf.Variable<tf.Rank.R3>;

  constructor(
    part: AnyPart,
    private readonly graph: Graph,
    private readonly entityVectors: Vectors,
    private readonly sampling: { hops: number; size: number; seed: number },
  ) {
    const d = entityVectors.dimensions;
    const identities = new Float32Array(graph.relationIds.length * d * d);
    for (let row = 0; row < graph.relationIds.length * d; row++) identities[row * d + (row % d)] = 1;
    this.matrices = part.addWeight('relations', [graph.relationIds.length, d, d], identities);
  }

  /** Equations 4 and 5, from each reader's clicked entities. Hops that are empty for every reader are left out. */
  sample(clickedEntities: Lists): Hop[] {
    const sets = Array.from({ length: listCount(clickedEntities) }, (_, reader) =>
      tripleSets(this.graph, listAt(clickedEntities, reader), this.sampling),
    );
    return Array.from({ length: this.sampling.hops }, (_, hop) =>
      joinSets(sets.map((set) => set[hop])),
    ).filter(({ heads }) => heads.length > 0);
  }

  /** Equation 16: f = Σ hopᵢ, where each hop is the query of the next. [readers, d] */
  apply(k: tf.Tensor2D, hops: Hop[]): tf.Tensor2D {
    let query = k;
    return hops.reduce<tf.Tensor2D>(
      (f, hop) => tf.add(f, (query = this.attend(query, hop))),
      tf.zerosLike(k),
    );
  }

  /** RippleNet's graph loss, −mean σ(hᵀ·R·t), on evenly spaced triples of the hop. */
  loss({ heads, relations, tails }: Hop): tf.Scalar {
    const count = Math.min(TRIPLES_FOR_LOSS, heads.length);
    const chosen = Int32Array.from({ length: count }, (_, index) => (index * heads.length) / count);
    // [triples, 1, d]
    const [h, t] = [heads, tails].map((entities) =>
      tf.expandDims(frozenRows(this.entityVectors, take(entities, chosen)), 1),
    );
    const hR = tf.matMul(h, gatherRows<tf.Tensor3D>(this.matrices, take(relations, chosen)), false, true);
    return tf.neg(tf.mean<tf.Scalar>(tf.sigmoid(tf.sum(tf.mul(hR, t), 2))));
  }

  private attend(k: tf.Tensor2D, { offsets, heads, relations, tails }: Hop): tf.Tensor2D {
    const [readers, d] = k.shape;
    // kᵀ·R once for each distinct relation: [readers · distinct relations, d]
    const distinct = new IdIndex<number>(relations);
    const matrices = gatherRows<tf.Tensor3D>(this.matrices, Int32Array.from(distinct.ids));
    const kR = tf.reshape<tf.Rank.R2>(
      tf.matMul(k, tf.reshape(matrices, [distinct.size * d, d]), false, true),
      [readers * distinct.size, d],
    );
    const rows = new Int32Array(relations.length);
    for (let reader = 0; reader < readers; reader++) {
      for (let at = offsets[reader]; at < offsets[reader + 1]; at++)
        rows[at] = reader * distinct.size + distinct.indexOf(relations[at]);
    }
    const triples = new Padded({ offsets, values: rows });
    // [readers, triples, d]
    const [h, t] = [heads, tails].map((values) =>
      tf.tensor3d(selectRows(this.entityVectors, new Padded({ offsets, values }).rows).data, [
        readers,
        triples.length,
        d,
      ]),
    );
    // Equation 14: xᵢ = softmax(kᵀ·Rᵢ·hᵢ). [readers, 1, triples]
    const x = tf.softmax(
      tf.add(tf.expandDims(tf.sum(tf.mul(triples.gather(kR), h), 2), 1), triples.exclusions()),
    );
    // Equation 15: hop = Σ xᵢ·tᵢ; zero for a reader with no triples.
    return weightedSum(tf.mul(x, triples.presence()), t);
  }
}
