import { mixSeeds, Stage, type Controls } from '@newsloom/core';
import type { PaddedRows, Struct, Workspace } from '@newsloom/kernels';
import type { WeightedGraph } from './fuzzy-graph';
import { forceTables } from './forces';
import type { UmapSettings } from './model';

export interface Forces {
  attraction: Float32Array;
  repulsion: Float32Array;
  negatives: number;
  repellers: Float32Array;
}

/** As in the kernel. */
const REPELLERS = 2 ** 12;

export function loadForces(
  workspace: Workspace,
  { minDistance, negatives, dimensions }: UmapSettings,
): Forces {
  const { attraction, repulsion } = forceTables(minDistance);
  return {
    attraction: workspace.floats(attraction),
    repulsion: workspace.floats(repulsion),
    negatives,
    repellers: workspace.paddedRows({ rows: REPELLERS, dimensions }, 8).data,
  };
}

export function createLayout(
  workspace: Workspace,
  graph: WeightedGraph,
  forces: Forces,
  anchors: PaddedRows,
  pulls: number,
): Struct<'Layout'> {
  const { offsets, values: adjacent, weights } = graph;
  let degree = 0;
  for (let point = 1; point < offsets.length; point++)
    degree = Math.max(degree, offsets[point] - offsets[point - 1]);
  workspace.reserveScratch(4 * (degree + anchors.stride));
  return workspace.struct('Layout', {
    offsets,
    adjacent,
    weights,
    ...forces,
    pulls,
    positionBytes: 4 * anchors.stride,
    anchorCount: anchors.rows,
  });
}

/** Moves the points, against each other or against fixed `anchors`. Returns the buffer that holds the result. */
export async function optimise(
  workspace: Workspace,
  layout: Struct<'Layout'>,
  [current, next]: PaddedRows[],
  { epochs, rate, seed, anchors }: { epochs: number; rate: number; seed: number; anchors?: PaddedRows },
  controls: Controls,
): Promise<PaddedRows> {
  const stage = new Stage('UMAP layout', epochs * current.rows, controls);
  const work = { count: current.rows, grain: 256 };
  for (let epoch = 0; epoch < epochs; epoch++) {
    const [against, step] = [(anchors ?? current).data, rate * (1 - epoch / epochs)];
    workspace.run(
      'drawRepellers',
      { count: REPELLERS, grain: REPELLERS },
      layout,
      against,
      mixSeeds(seed, epoch),
    );
    await workspace.runPaced(
      stage,
      'movePoints',
      work,
      layout,
      against,
      current.data,
      next.data,
      epoch,
      step,
      mixSeeds(seed, epoch),
    );
    [current, next] = [next, current];
  }
  return current;
}
