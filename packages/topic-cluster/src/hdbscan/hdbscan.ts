import {
  loadArtifact,
  parseOptions,
  saveArtifact,
  splitControls,
  Stage,
  toVectors,
  type Controls,
  type Vectors,
  type VectorsInput,
} from '@newsloom/core';
import { threadCount, Workspace } from '@newsloom/kernels';
import { z } from 'zod';
import { frameOf, inFrame, type Frame } from '../frame';
import {
  condense,
  densityAt,
  select,
  type Hierarchy,
  type Selection,
  type SelectionSettings,
} from './hierarchy';
import { buildKdTree, Nearest, searchKdTree, type KdTree } from './kd-tree';
import { spanningTree } from './spanning-tree';

const STORED = { kind: 'HDBSCAN model', version: 1 };

const hdbscanOptions = z
  .strictObject({
    minClusterSize: z.int32().min(2).default(15),
    /** The neighbours that make a point dense, including itself, as in scikit-learn. Default: `minClusterSize`. */
    minSamples: z.int32().min(1).optional(),
    /** A larger cluster is replaced by the clusters within it, if it has any. */
    maxClusterSize: z.int32().default(2 ** 31 - 1),
    /** Whether all the points together may form one cluster. */
    allowSingleCluster: z.boolean().default(false),
  })
  .superRefine(({ minClusterSize, maxClusterSize }, context) => {
    const message = `Expected at least minClusterSize, ${minClusterSize}`;
    if (maxClusterSize < minClusterSize)
      context.addIssue({ code: 'custom', path: ['maxClusterSize'], input: maxClusterSize, message });
  });

export type HdbscanOptions = z.input<typeof hdbscanOptions> & Controls;

export interface Membership {
  /** A cluster, numbered from 0, or -1 for noise. */
  labels: Int32Array;
  /** How firmly each point belongs to its cluster, from 0 to 1. */
  probabilities: Float32Array;
}

interface HdbscanModel extends SelectionSettings {
  /** In the frame. */
  points: Vectors;
  frame: Frame;
  cores: Float32Array;
  hierarchy: Hierarchy;
}

/** Density-based clustering (Campello, Moulavi and Sander, 2013), with Euclidean distances. */
export class Hdbscan implements Membership {
  readonly labels: Int32Array;
  readonly probabilities: Float32Array;
  readonly clusterCount: number;
  private readonly selection: Selection;
  private search?: { threads: number; tree: Promise<KdTree> };

  private constructor(
    private readonly model: HdbscanModel,
    private readonly threads?: number,
  ) {
    this.selection = select(model.hierarchy, model);
    this.clusterCount = this.selection.peaks.length;
    ({ labels: this.labels, probabilities: this.probabilities } = this.membership(
      model.hierarchy.pointClusters,
      model.hierarchy.pointDensities,
    ));
  }

  static async fit(input: VectorsInput, options: HdbscanOptions = {}): Promise<Hdbscan> {
    const [controls, given] = splitControls(options);
    const settings = parseOptions('', hdbscanOptions, given);
    const { minClusterSize, maxClusterSize } = settings;
    const checked = toVectors(input, 'HDBSCAN');
    const frame = frameOf(checked);
    const points = await inFrame(input, checked, frame);
    const minSamples = Math.min(points.rows, settings.minSamples ?? minClusterSize);
    const tree = await spanningTree(
      await buildKdTree(new Workspace(controls.threads), points, controls),
      minSamples,
      controls,
    );
    return new Hdbscan(
      {
        minSamples,
        maxClusterSize,
        allowSingleCluster: settings.allowSingleCluster && points.rows >= minClusterSize,
        points,
        frame,
        cores: tree.cores,
        hierarchy: condense(tree, minClusterSize),
      },
      controls.threads,
    );
  }

  static async load(path: string): Promise<Hdbscan> {
    return new Hdbscan(await loadArtifact<HdbscanModel>(path, STORED));
  }

  /** Where new points would fall in the fitted hierarchy, which they do not change. */
  async predict(input: VectorsInput, controls: Controls = {}): Promise<Membership> {
    const { minSamples, points, frame, cores, hierarchy } = this.model;
    const vectors = toVectors(input, 'HDBSCAN', points.dimensions);
    const threads = threadCount(controls.threads ?? this.threads);
    if (this.search?.threads !== threads)
      this.search = { threads, tree: buildKdTree(new Workspace(threads), points, {}) };
    const tree = await this.search.tree;
    const queries = tree.workspace.paddedRows(await inFrame(input, vectors, frame), 8);
    const nearest = new Nearest(tree.workspace, vectors.rows, Math.min(points.rows, 2 * minSamples));
    const clusters = new Int32Array(vectors.rows);
    const densities = new Float64Array(vectors.rows);
    try {
      await searchKdTree(
        tree,
        nearest,
        new Stage('Nearest neighbours', vectors.rows, controls),
        queries.data,
      );
      for (let query = 0; query < vectors.rows; query++) {
        // The new point is one of its own samples.
        const core = minSamples > 1 ? nearest.squaredDistance(query, minSamples - 2) : 0;
        for (let rank = 0; rank < nearest.neighbours && nearest.place(query, rank) >= 0; rank++) {
          const point = tree.order[nearest.place(query, rank)];
          const reach = Math.max(core, cores[point], nearest.squaredDistance(query, rank));
          const density = Math.min(densityAt(reach), hierarchy.pointDensities[point]);
          if (density > densities[query])
            [densities[query], clusters[query]] = [density, hierarchy.pointClusters[point]];
        }
        while (densities[query] < hierarchy.births[clusters[query]])
          clusters[query] = hierarchy.parents[clusters[query]];
      }
    } finally {
      tree.workspace.free(queries.data, nearest.words);
    }
    return this.membership(clusters, densities);
  }

  save(path: string): Promise<void> {
    return saveArtifact(path, STORED, this.model);
  }

  private membership(clusters: Int32Array, densities: Float64Array): Membership {
    const labels = clusters.map((cluster) => this.selection.labels[cluster]);
    const probabilities = new Float32Array(labels.length).map((_, point) =>
      labels[point] < 0 ? 0 : Math.min(1, densities[point] / this.selection.peaks[labels[point]]),
    );
    return { labels, probabilities };
  }
}
