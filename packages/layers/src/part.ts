import { loadArtifact, Random, saveArtifact, type Vectors } from '@newsloom/core';
import { dropout } from '@newsloom/tfjs-backend';
import * as tf from '@tensorflow/tfjs-core';
import { checkSame, loadWeights, weightsOf, type Weights } from './weights';

const STORED = { kind: 'part weights', version: 1 };

export interface Mode {
  /** Switches on dropout and masking. Default false. */
  training?: boolean;
}

/** What news encoders, user encoders and predictors have in common. */
export interface Trainable {
  /** Pass these to an optimiser. */
  readonly variables?: tf.Variable[];
  /** Frees its tensors. Without it, the variables are all that is freed. */
  dispose?(): void;
}

export function disposePart(part: Trainable): void {
  if (part.dispose) part.dispose();
  else tf.dispose(part.variables ?? []);
}

interface Stored {
  name: string;
  options: Record<string, unknown>;
  weights: Weights;
}

/** Keeps a part's weights by name, and stores them. */
export abstract class Part<Options extends { seed: number }> implements Trainable {
  readonly weights: Map<string, tf.Variable> = new Map();
  private readonly constants: tf.Tensor[] = [];
  /** For first weights, and then for dropout. */
  readonly random: Random;

  constructor(
    readonly name: string,
    readonly options: Readonly<Options>,
  ) {
    this.random = new Random(options.seed, ...Buffer.from(name));
  }

  get variables(): tf.Variable[] {
    return [...this.weights.values()];
  }

  /** A new weight: a constant, the given values, or by default Glorot's uniform draw. */
  addWeight<Rank extends tf.Rank>(
    name: string,
    shape: tf.ShapeMap[Rank],
    initial?: number | Float32Array,
  ): tf.Variable<Rank> {
    const values = typeof initial === 'object' ? initial : new Float32Array(tf.util.sizeFromShape(shape));
    if (typeof initial === 'number') values.fill(initial);
    if (initial === undefined)
      this.random.fillUniform(values, Math.sqrt(6 / (shape[0] + shape[shape.length - 1])));
    const weight = tf.tidy(() => tf.variable(tf.tensor<Rank>(values, shape)));
    this.weights.set(name, weight);
    return weight;
  }

  /** A matrix that is neither learned nor saved, and lives as long as the part. */
  addConstant({ rows, dimensions, data }: Vectors): tf.Tensor2D {
    const constant = tf.keep(tf.tensor2d(data, [rows, dimensions]));
    this.constants.push(constant);
    return constant;
  }

  dropout<Values extends tf.Tensor>(values: Values, rate: number, training: boolean | undefined): Values {
    return training && rate > 0 ? dropout(values, rate, this.random.below(2 ** 31)) : values;
  }

  save(path: string): Promise<void> {
    const { name, options, weights } = this;
    return saveArtifact(path, STORED, { name, options, weights: weightsOf(weights) } satisfies Stored);
  }

  /** Takes the weights that a part with the same name and options saved. */
  async load(path: string): Promise<void> {
    const { name, options, weights } = await loadArtifact<Stored>(path, STORED);
    checkSame(path, 'the name', name, this.name);
    for (const [key, value] of Object.entries(this.options)) checkSame(path, key, options[key], value);
    loadWeights(this.weights, weights, path);
  }

  dispose(): void {
    tf.dispose([...this.variables, ...this.constants.splice(0)]);
    this.weights.clear();
  }
}

export type AnyPart = Part<{ seed: number }>;
