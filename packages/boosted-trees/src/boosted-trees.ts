import {
  loadArtifact,
  parseOptions,
  saveArtifact,
  splitControls,
  type Controls,
  type Vectors,
  type VectorsInput,
} from '@newsloom/core';
import { threadCount, Workspace } from '@newsloom/kernels';
import { binFeatures, BINS, BLOCK_ROWS, type Binned } from './binning';
import { boost, type BoostedTreesSnapshot } from './boosting';
import { addTrees, attribute, stepsOf, type Forest, type Steps } from './forest';
import { boostingSchema, checkFeatures, checkRows, type BoostingOptions, type LabelledRows } from './inputs';

export type { BoostedTreesSnapshot };

const STORED = { kind: 'boosted trees', version: 1 };
/** A large input is scored this many rows at a time. */
const CHUNK_ROWS = 2 ** 14;

/** Gradient-boosted trees on histograms. */
export class BoostedTrees {
  private loaded?: Forest & { workspace: Workspace; edges: Float32Array };
  private steps?: Steps;

  private constructor(private readonly model: BoostedTreesSnapshot) {}

  static async fit(
    data: LabelledRows,
    { validation, ...options }: BoostingOptions = {},
  ): Promise<BoostedTrees> {
    const [controls, given] = splitControls(options);
    const { objective = data?.offsets ? 'lambdarank' : 'logistic', ...settings } = parseOptions(
      '',
      boostingSchema,
      given,
    );
    const training = checkRows(data, objective, 'data');
    const checks = validation && checkRows(validation, objective, 'validation', training.features.dimensions);
    return new BoostedTrees(await boost(training, checks, { ...settings, objective }, controls));
  }

  static restore(snapshot: BoostedTreesSnapshot): BoostedTrees {
    return new BoostedTrees(snapshot);
  }

  static async load(path: string): Promise<BoostedTrees> {
    return new BoostedTrees(await loadArtifact(path, STORED));
  }

  get treeCount(): number {
    return this.model.offsets.length - 1;
  }

  /** For each feature, the gains of its splits together. */
  get importances(): Float64Array {
    return this.model.importances;
  }

  /** After each tree: nDCG@10 for `lambdarank`, or the log loss. */
  get validationCurve(): Float64Array {
    return this.model.validationCurve;
  }

  /** A score for each row. For `logistic`, it is the log odds. */
  predict(features: VectorsInput, { threads }: Pick<Controls, 'threads'> = {}): Float32Array {
    const { rows, dimensions, data } = this.check(features);
    const result = new Float32Array(rows);
    for (let first = 0; first < rows; first += CHUNK_ROWS) {
      const count = Math.min(CHUNK_ROWS, rows - first);
      this.withBins(
        { rows: count, dimensions, data: data.subarray(first * dimensions) },
        threads,
        (binned, loaded) => {
          const scores = loaded.workspace
            .uninitialised(Float32Array, binned.blocks * BLOCK_ROWS)
            .fill(this.model.base);
          addTrees(loaded.workspace, loaded, 0, this.treeCount, binned, scores);
          result.set(scores.subarray(0, count), first);
          loaded.workspace.free(scores);
        },
      );
    }
    return result;
  }

  /** For each row, what each feature adds to its score, and last the mean score in training. Together they are the score. */
  contributions(features: VectorsInput): Vectors {
    const { model } = this;
    const steps = (this.steps ??= stepsOf(model, model.counts));
    return this.withBins(this.check(features), undefined, (binned) =>
      attribute(model, steps, model.base, binned, model.importances.length),
    );
  }

  /** Plain data and typed arrays. */
  snapshot(): BoostedTreesSnapshot {
    return this.model;
  }

  save(path: string): Promise<void> {
    return saveArtifact(path, STORED, this.model);
  }

  private check(features: VectorsInput): Vectors {
    const dimensions = this.model.edges.length / BINS;
    return { ...checkFeatures(features, 'features', dimensions), dimensions };
  }

  private withBins<Result>(
    features: Vectors,
    threads: number | undefined,
    work: (binned: Binned, loaded: NonNullable<BoostedTrees['loaded']>) => Result,
  ): Result {
    if (!this.loaded) {
      const [workspace, { offsets, splits, values, edges }] = [new Workspace(threads), this.model];
      this.loaded = {
        workspace,
        offsets: workspace.ints(offsets),
        splits: workspace.ints(splits),
        values: workspace.floats(values),
        edges: workspace.floats(edges),
      };
    }
    const { workspace, edges } = this.loaded;
    if (threads !== undefined) workspace.threads = threadCount(threads);
    const binned = binFeatures(workspace, features, edges);
    try {
      return work(binned, this.loaded);
    } finally {
      workspace.free(binned.bins);
    }
  }
}
