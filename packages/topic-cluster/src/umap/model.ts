import { forEachRow, isZero, parseOptions, rowOf, type Lists, type Vectors } from '@newsloom/core';
import type { PaddedRows, Workspace } from '@newsloom/kernels';
import { z } from 'zod';
import type { Frame } from '../frame';
import type { Tree } from './neighbours';

const umapOptions = z.strictObject({
  dimensions: z.int().min(1).max(256).default(2),
  /** The size of a neighbourhood, including the point itself. */
  neighbours: z.int().min(2).max(1000).default(15),
  metric: z.enum(['euclidean', 'cosine']).default('euclidean'),
  /** How close points may be packed. */
  minDistance: z.number().min(0).max(1).default(0.1),
  /** Repelling samples for each attracting one. */
  negatives: z.int().min(1).max(100).default(5),
  /** Default 500, or 200 above 10,000 points. */
  epochs: z.int32().min(1),
  seed: z.int32().min(0).default(1),
});

export type UmapSettings = z.output<typeof umapOptions>;

/** All that placing new points needs. Repeated rows are held once. */
export interface UmapModel {
  settings: UmapSettings;
  points: Vectors;
  positions: Vectors;
  /** Where each fitted row is among `points`. */
  places: Int32Array;
  /** For the Euclidean metric, `points` are in this frame. */
  frame?: Frame;
  trees: Tree[];
  adjacency: Lists;
}

export function umapSettings(rows: number, given: Partial<UmapSettings>): UmapSettings {
  const { epochs = rows > 10_000 ? 200 : 500 } = given;
  return parseOptions('', umapOptions, { ...given, epochs });
}

/** Loads points so that their squared Euclidean distances order them as the metric does. */
export async function loadPoints(
  workspace: Workspace,
  vectors: Vectors,
  { metric }: UmapSettings,
): Promise<PaddedRows> {
  const { rows, dimensions } = vectors;
  const points = workspace.paddedRows({ rows, dimensions: dimensions + Number(metric === 'cosine') }, 16);
  await forEachRow(rows, (row) => {
    points.data.set(rowOf(vectors, row), row * points.stride);
    // A zero vector has no direction. It gets an axis of its own, at right angles to every other vector.
    if (metric === 'cosine' && isZero(rowOf(vectors, row))) points.data[row * points.stride + dimensions] = 1;
  });
  if (metric === 'cosine')
    await workspace.runPaced(
      {},
      'normaliseRows',
      { count: rows, grain: 1024 },
      points.data,
      4 * points.stride,
    );
  return points;
}
