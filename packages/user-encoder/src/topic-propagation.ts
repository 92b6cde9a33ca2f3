import {
  checkInteger,
  InputError,
  listAt,
  listCount,
  ListsBuilder,
  toLists,
  toVectors,
  type Graph,
  type Lists,
  type VectorsInput,
} from '@newsloom/core';
import { checkIndices, Padded, parseOptions, Part, seedOption, weightedSum } from '@newsloom/layers';
import * as tf from '@tensorflow/tfjs-core';
import { z } from 'zod';
import { Propagation, type Hop } from './propagation';
import { TopicPreference } from './topic-preference';
import { checkReaders, type Readers, type UserEncoder } from './user-encoder';

export interface TopicPropagationInputs {
  /** Of the article vectors. */
  dimensions: number;
  /** How many of their last dimensions are the mean entity vector k. Default 0. */
  entityDimensions?: number;
  /** What propagation needs. Without it, f is the mean of k over the clicks. */
  knowledge?: {
    graph: Graph;
    /** A row for each entity of the graph. */
    entityVectors: VectorsInput;
    /** For each article of the catalogue, its entities as numbered in the graph. */
    entities: Lists | readonly ArrayLike<number>[];
  };
}

export const topicPropagationOptions = z.strictObject({
  /** Equations 9 to 11. Without them, p is the plain mean. */
  attention: z.boolean().default(true),
  lstm: z.boolean().default(false),
  /** H in equation 16. */
  hops: z.int().min(0).max(16).default(2),
  triplesPerHop: z.int().min(1).max(1024).default(32),
  /** Adds the clicked entities themselves to f; equation 16 has only their tails. */
  hopZero: z.boolean().default(true),
  /** Learns a factor for p, for f and for the hop-0 term. */
  learnedScales: z.boolean().default(true),
  /** Learns a vector that is added to every reader's: what readers in general click. */
  sharedTaste: z.boolean().default(true),
  /** λ₂. */
  graphLossWeight: z.number().min(0).default(0.01),
  seed: seedOption,
});

const FIRST_SCALES = { topics: 6, hops: 0.3, hopZero: 0.5 };
/** A scale is exp(pace · weight), so that Adam's small steps can change it severalfold. */
const SCALE_PACE = 10;

/** NRTEH's user encoder, equations 9 to 17. */
export class TopicPropagationEncoder
  extends Part<z.output<typeof topicPropagationOptions>>
  implements UserEncoder
{
  readonly dimensions: number;
  private readonly entityDimensions: number;
  private readonly preference: TopicPreference;
  private readonly knowledge?: { propagation: Propagation; entities: Lists };
  private readonly logScales: Partial<Record<keyof typeof FIRST_SCALES, tf.Variable>> = {};
  private readonly sharedTaste?: tf.Variable;

  constructor(inputs: TopicPropagationInputs, options: z.input<typeof topicPropagationOptions> = {}) {
    super('topic-propagation', parseOptions('topic-propagation', topicPropagationOptions, options));
    const { hops, triplesPerHop, hopZero, learnedScales, sharedTaste, seed } = this.options;
    this.dimensions = checkInteger('dimensions', inputs.dimensions);
    this.entityDimensions = checkInteger(
      'entityDimensions',
      inputs.entityDimensions ?? 0,
      0,
      this.dimensions - 1,
    );
    if (inputs.knowledge && hops > 0) {
      const { graph } = inputs.knowledge;
      const entityVectors = toVectors(inputs.knowledge.entityVectors, 'entityVectors', this.entityDimensions);
      if (entityVectors.rows !== graph.entityIds.length) {
        throw new InputError(
          `There are ${entityVectors.rows} entity vectors for the graph's ${graph.entityIds.length} entities.`,
        );
      }
      const entities = toLists(inputs.knowledge.entities);
      checkIndices('The entity', entities.values, entityVectors.rows);
      this.knowledge = {
        entities,
        propagation: new Propagation(this, graph, entityVectors, { hops, size: triplesPerHop, seed }),
      };
    }
    this.preference = new TopicPreference(this, this.dimensions - this.entityDimensions, this.options);
    const hasTerm = {
      topics: true,
      hops: this.knowledge,
      hopZero: this.entityDimensions > 0 && (hopZero || !this.knowledge),
    };
    for (const term of ['topics', 'hops', 'hopZero'] as const) {
      if (learnedScales && hasTerm[term])
        this.logScales[term] = this.addWeight(`scale.${term}`, [], Math.log(FIRST_SCALES[term]) / SCALE_PACE);
    }
    if (sharedTaste) this.sharedTaste = this.addWeight('sharedTaste', [this.dimensions], 0);
  }

  encode(readers: Readers): tf.Tensor2D {
    const { dimensions, entityDimensions, knowledge } = this;
    const clicks = new Padded(checkReaders(readers, dimensions).histories);
    return tf.tidy(() => {
      const t = tf.slice(readers.vectors, [0, 0], [-1, dimensions - entityDimensions]);
      // [readers, m]
      let u = this.scaled('topics', this.preference.apply(t, clicks));
      if (entityDimensions > 0) {
        // [readers, d]
        const k = weightedSum(
          clicks.shares(),
          clicks.gather(tf.slice(readers.vectors, [0, t.shape[1]], [-1, -1])),
        );
        let f = this.options.hopZero || !knowledge ? this.scaled('hopZero', k) : tf.zerosLike(k);
        if (knowledge)
          f = tf.add(f, this.scaled('hops', knowledge.propagation.apply(k, this.hopsOf(readers))));
        // Equation 17: u = p ⊕ f.
        u = tf.concat([u, f], 1);
      }
      return this.sharedTaste ? tf.add(u, this.sharedTaste) : u;
    });
  }

  penalty(readers: Readers): tf.Scalar {
    const { knowledge, options } = this;
    const hops = knowledge && options.graphLossWeight > 0 ? this.hopsOf(readers) : [];
    return tf.tidy(() =>
      tf.mul(
        hops.reduce((sum, hop) => tf.add(sum, knowledge?.propagation.loss(hop) ?? 0), tf.scalar(0)),
        options.graphLossWeight,
      ),
    );
  }

  private scaled(term: keyof typeof FIRST_SCALES, vectors: tf.Tensor2D): tf.Tensor2D {
    const logScale = this.logScales[term];
    return logScale ? tf.mul(vectors, tf.exp(tf.mul(logScale, SCALE_PACE))) : vectors;
  }

  private hopsOf(readers: Readers): Hop[] {
    if (!this.knowledge) return [];
    const { entities, propagation } = this.knowledge;
    const { histories, articles } = checkReaders(readers, this.dimensions);
    checkIndices('The article', articles, listCount(entities));
    const clicked = new ListsBuilder();
    for (let reader = 0; reader < listCount(histories); reader++) {
      for (const row of listAt(histories, reader))
        for (const entity of listAt(entities, articles[row])) clicked.push(entity);
      clicked.endList();
    }
    return propagation.sample(clicked.build());
  }
}
