import {
  loadArtifact,
  range,
  saveArtifact,
  selectRows,
  splitControls,
  toLists,
  toVectors,
  zeroVectors,
  type Controls,
  type Vectors,
  type VectorsInput,
} from '@newsloom/core';
import { checkFits, threadCount, unpad, Workspace } from '@newsloom/kernels';
import { distinctRows } from '../distinct';
import { frameOf, inFrame } from '../frame';
import { directedGraph, symmetrise } from './fuzzy-graph';
import { placeInitially } from './initial-layout';
import { createLayout, loadForces, optimise } from './layout';
import { loadPoints, umapSettings, type UmapModel, type UmapSettings } from './model';
import { emptyLists, findNeighbours } from './neighbours';
import { Placement } from './placement';

const STORED = { kind: 'UMAP model', version: 1 };

export interface UmapOptions extends Partial<UmapSettings>, Controls {}

async function layOut(
  distinct: Vectors,
  settings: UmapSettings,
  controls: Controls,
): Promise<Pick<UmapModel, 'positions' | 'trees' | 'adjacency'>> {
  const { dimensions, epochs, seed } = settings;
  const { rows } = distinct;
  if (rows === 1) {
    const trees = [{ firstLeaf: 1, order: range(1), splits: range(0) }];
    return { positions: zeroVectors(1, dimensions), trees, adjacency: toLists([[]]) };
  }
  const workspace = new Workspace(controls.threads);
  const points = await loadPoints(workspace, distinct, settings);
  const neighbours = Math.min(settings.neighbours, rows);
  const lists = emptyLists(workspace, points, neighbours - 1);
  const trees = await findNeighbours(workspace, lists, seed, controls);
  const graph = await symmetrise(
    workspace,
    directedGraph(workspace, lists, settings.metric === 'cosine', neighbours),
  );

  const buffers = [0, 1].map(() => workspace.paddedRows({ rows, dimensions }, 8));
  const layout = createLayout(workspace, graph, loadForces(workspace, settings), buffers[0], 2);
  await placeInitially(workspace, points, layout, buffers, seed, controls);
  const positions = unpad(await optimise(workspace, layout, buffers, { epochs, rate: 1, seed }, controls));
  return { positions, trees, adjacency: { offsets: graph.offsets.slice(), values: graph.values.slice() } };
}

/** Uniform manifold approximation and projection (McInnes, Healy and Melville, 2018). */
export class Umap {
  /** One row for each fitted point. Equal points have equal positions. */
  readonly embedding: Vectors;
  private placement?: { threads: number; ready: Promise<Placement> };

  private constructor(
    private readonly model: UmapModel,
    private readonly threads?: number,
  ) {
    this.embedding = selectRows(model.positions, model.places);
  }

  /** With the cosine metric, the model refers to a flat Float32Array input rather than copy it: leave that unchanged while you need `transform` or `save`. */
  static async fit(input: VectorsInput, options: UmapOptions = {}): Promise<Umap> {
    const [controls, given] = splitControls(options);
    const vectors = toVectors(input, 'UMAP');
    const settings = umapSettings(vectors.rows, given);
    checkFits(
      'UMAP',
      4 * vectors.rows * (vectors.dimensions + 2 * settings.neighbours),
      "neighbours, or the input's dimensions",
    );
    const frame = settings.metric === 'euclidean' ? frameOf(vectors) : undefined;
    const { distinct, places } = await distinctRows(
      frame ? await inFrame(input, vectors, frame) : vectors,
      controls,
    );
    return new Umap(
      { settings, points: distinct, places, frame, ...(await layOut(distinct, settings, controls)) },
      controls.threads,
    );
  }

  static async load(path: string): Promise<Umap> {
    return new Umap(await loadArtifact<UmapModel>(path, STORED));
  }

  /** Positions for new points; the fitted ones stay where they are. */
  async transform(input: VectorsInput, controls: Controls = {}): Promise<Vectors> {
    const vectors = toVectors(input, 'UMAP', this.model.points.dimensions);
    const { frame } = this.model;
    const threads = threadCount(controls.threads ?? this.threads);
    if (this.placement?.threads !== threads)
      this.placement = { threads, ready: Placement.open(this.model, threads) };
    return (await this.placement.ready).place(
      frame ? await inFrame(input, vectors, frame) : vectors,
      controls,
    );
  }

  save(path: string): Promise<void> {
    return saveArtifact(path, STORED, this.model);
  }
}
