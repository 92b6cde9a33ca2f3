import { checkInteger, InputError, meanRows } from '@newsloom/core';
import {
  averageRows,
  Bridge,
  parseOptions,
  Part,
  Scale,
  seedOption,
  sizeOption,
  toTensor,
} from '@newsloom/layers';
import * as tf from '@tensorflow/tfjs-core';
import { z } from 'zod';
import { Propagation, propagationShape, type Knowledge } from './propagation';
import { TopicPreference } from './topic-preference';
import { checkReaders, type ArticleSpace, type Readers, type UserEncoder } from './user-encoder';

export interface TopicPropagationInputs extends ArticleSpace {
  /** What propagation needs. Without it, f is the mean of k over the clicks. */
  knowledge?: Knowledge;
}

export const topicPropagationOptions = z.strictObject({
  /** Equations 9 to 11. Without them, p is the plain mean. */
  attention: z.boolean().default(true),
  /** The dimensions of Q and K, capped at those of the topics. */
  attentionDimensions: sizeOption.default(64),
  lstm: z.boolean().default(false),
  /** H in equation 16. */
  hops: z.int().min(0).max(16).default(2),
  ...propagationShape,
  /** Equation 14. Without it, a hop is the plain mean of its tails. */
  graphAttention: z.boolean().default(true),
  /** Adds the clicked entities themselves to f; equation 16 has only their tails. */
  hopZero: z.boolean().default(true),
  /** Learns a factor for p, for f and for the hop-0 term. */
  learnedScales: z.boolean().default(true),
  /** Learns a vector that is added to every reader's: what readers in general click. */
  sharedTaste: z.boolean().default(true),
  seed: seedOption,
});

const FIRST_SCALES = { topics: 6, hops: 0.3, hopZero: 0.5 };
type Term = keyof typeof FIRST_SCALES;

/** NRTEH's user encoder, equations 9 to 17. */
export class TopicPropagationEncoder
  extends Part<z.output<typeof topicPropagationOptions>>
  implements UserEncoder
{
  readonly dimensions: number;
  /** The article vectors are t ⊕ k. Where they have no such halves, t is all of them. */
  private readonly topicDimensions: number;
  private readonly preference: TopicPreference;
  private readonly propagation?: Propagation;
  /** Where the vectors have no half for k, this takes f into their space. */
  private readonly bridge?: Bridge;
  private readonly scales: Partial<Record<Term, Scale>> = {};
  private readonly sharedTaste?: tf.Variable;

  constructor(inputs: TopicPropagationInputs, options: z.input<typeof topicPropagationOptions> = {}) {
    super('topic-propagation', parseOptions('topic-propagation', topicPropagationOptions, options));
    const { hops, hopZero, learnedScales, sharedTaste } = this.options;
    const dimensions = (this.dimensions = checkInteger('dimensions', inputs.dimensions));
    const entityDimensions = checkInteger('entityDimensions', inputs.entityDimensions ?? 0, 0, dimensions);
    this.topicDimensions = dimensions - entityDimensions || dimensions;
    const hasHalves = this.topicDimensions < dimensions;
    if (inputs.knowledge && hops > 0) {
      this.propagation = new Propagation(this, inputs.knowledge, this.options);
      const d = this.propagation.entityVectors.dimensions;
      if (entityDimensions > 0 && entityDimensions !== d)
        throw new InputError(`entityVectors: expected ${entityDimensions} dimensions, found ${d}.`);
      if (!hasHalves) this.bridge = new Bridge(this, 'bridge', d, dimensions, entityDimensions > 0);
    }
    this.preference = new TopicPreference(this, this.topicDimensions, this.options);
    const hasTerm = { topics: true, hops: this.propagation, hopZero: this.propagation ? hopZero : hasHalves };
    for (const term of ['topics', 'hops', 'hopZero'] as const)
      if (learnedScales && hasTerm[term])
        this.scales[term] = new Scale(this, `scale.${term}`, FIRST_SCALES[term]);
    if (sharedTaste) this.sharedTaste = this.addWeight('sharedTaste', [dimensions], 0);
  }

  encode(readers: Readers): tf.Tensor2D {
    const clicks = checkReaders(readers, this.dimensions);
    return tf.tidy(() => {
      const sizes = [this.topicDimensions, this.dimensions - this.topicDimensions];
      const [t, halves] = sizes[1] > 0 ? tf.split<tf.Tensor2D>(readers.vectors, sizes, 1) : [readers.vectors];
      // [readers, m]
      const p = this.scaled('topics', this.preference.apply(t, clicks.histories));
      // [readers, d]
      const f = this.entityPreference(halves && averageRows(halves, clicks.histories), clicks);
      // Equation 17: u = p ⊕ f.
      const u = !f
        ? p
        : this.bridge
          ? tf.add<tf.Tensor2D>(p, this.bridge.apply(f))
          : tf.concat<tf.Tensor2D>([p, f], 1);
      return this.sharedTaste ? tf.add<tf.Tensor2D>(u, this.sharedTaste) : u;
    });
  }

  penalty(readers: Readers): tf.Scalar {
    const { propagation } = this;
    return tf.tidy(
      () => propagation?.loss(propagation.clicked(checkReaders(readers, this.dimensions))) ?? tf.scalar(0),
    );
  }

  /** `meanOfHalves` is the mean of k over the clicks, where the vectors have it. */
  private entityPreference(
    meanOfHalves: tf.Tensor2D | undefined,
    clicks: ReturnType<typeof checkReaders>,
  ): tf.Tensor2D | undefined {
    const { propagation } = this;
    if (!propagation) return meanOfHalves && this.scaled('hopZero', meanOfHalves);
    const clicked = propagation.clicked(clicks);
    const k = meanOfHalves ?? toTensor(meanRows(propagation.entityVectors, clicked));
    const f = this.scaled('hops', propagation.apply(k, clicked));
    return this.options.hopZero ? tf.add<tf.Tensor2D>(f, this.scaled('hopZero', k)) : f;
  }

  private scaled(term: Term, vectors: tf.Tensor2D): tf.Tensor2D {
    return this.scales[term]?.apply(vectors) ?? vectors;
  }
}
