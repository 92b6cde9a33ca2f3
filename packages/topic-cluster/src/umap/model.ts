import {
  forEachRow,
  checkChoice,
  checkInteger,
  checkNumber,
  isZero,
  rowOf,
  withDefaults,
  type Lists,
  type Vectors,
} from '@newsloom/core';
import type { PaddedRows, Workspace } from '@newsloom/kernels';
import type { Frame } from '../frame';
import type { Tree } from './neighbours';

const METRICS = ['euclidean', 'cosine'] as const;

export interface UmapSettings {
  dimensions: number;
  /** The size of a neighbourhood, the point itself counted. */
  neighbours: number;
  metric: (typeof METRICS)[number];
  /** How close points may be packed, from 0 to 1. */
  minDistance: number;
  /** Repelling samples for each attracting one. */
  negatives: number;
  epochs: number;
  seed: number;
}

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
  const settings = withDefaults<UmapSettings>(
    {
      dimensions: 2,
      neighbours: 15,
      metric: 'euclidean',
      minDistance: 0.1,
      negatives: 5,
      epochs: rows > 10_000 ? 200 : 500,
      seed: 1,
    },
    given,
  );
  checkInteger('dimensions', settings.dimensions, 1, 256);
  checkInteger('neighbours', settings.neighbours, 2, 1000);
  checkChoice('metric', settings.metric, METRICS);
  checkNumber('minDistance', settings.minDistance, 0, 1);
  checkInteger('negatives', settings.negatives, 1, 100);
  checkInteger('epochs', settings.epochs);
  checkInteger('seed', settings.seed, 0);
  return settings;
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
