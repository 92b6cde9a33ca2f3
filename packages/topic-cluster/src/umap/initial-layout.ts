import { Random, type Controls } from '@newsloom/core';
import { multiply, type PaddedRows, type Struct, type Workspace } from '@newsloom/kernels';
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';

const SMOOTHING_ROUNDS = 6;
const STEPS_PER_ROUND = 10;
/** The standard deviation of each coordinate: the reference implementation starts in a box of side 10. */
const SPREAD = 2;
const JITTER = 0.01;

/** Centres the positions, and makes their coordinates uncorrelated and equally spread. */
function whiten(workspace: Workspace, positions: PaddedRows, spare: PaddedRows): void {
  const { rows, dimensions, stride, data } = positions;
  for (let column = 0; column < dimensions; column++) {
    let mean = 0;
    for (let row = 0; row < rows; row++) mean += data[row * stride + column] / rows;
    for (let row = 0; row < rows; row++)
      spare.data[row * stride + column] = data[row * stride + column] - mean;
  }
  const square = workspace.floats(stride * stride);
  multiply(workspace, {
    a: spare.data,
    b: spare.data,
    c: square,
    rows: stride,
    columns: stride,
    depth: rows,
    transposeA: true,
  });
  const scatter = Matrix.from1DArray(stride, stride, square).subMatrix(0, dimensions - 1, 0, dimensions - 1);
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(scatter, {
    assumeSymmetric: true,
  });
  const floor = 1e-6 * Math.max(...realEigenvalues) + 1e-20;
  square.fill(0);
  realEigenvalues.forEach((value, axis) => {
    const factor = SPREAD * Math.sqrt(rows / Math.max(value, floor));
    for (let row = 0; row < dimensions; row++)
      square[row * stride + axis] = factor * eigenvectorMatrix.get(row, axis);
  });
  multiply(workspace, { a: spare.data, b: square, c: data, rows, columns: stride, depth: stride });
  workspace.free(square);
}

/**
 * Nears the spectral layout by subspace iteration from a random projection of the data. Unlike an exact
 * eigenvector, this keeps unconnected parts of the graph apart, each near its place in the data.
 */
export async function placeInitially(
  workspace: Workspace,
  points: PaddedRows,
  layout: Struct<'Layout'>,
  [positions, spare]: PaddedRows[],
  seed: number,
  controls: Controls,
): Promise<void> {
  const { rows, dimensions, stride, data } = positions;
  const random = new Random(seed);
  const jitter = (): void => {
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < dimensions; column++)
        data[row * stride + column] += JITTER * (random.next() - 0.5);
    }
  };
  const directions = workspace.floats(points.stride * stride);
  for (let index = 0; index < directions.length; index++)
    if (index % stride < dimensions) directions[index] = random.normal();
  multiply(workspace, {
    a: points.data,
    b: directions,
    c: data,
    rows,
    columns: stride,
    depth: points.stride,
  });
  whiten(workspace, positions, spare);
  // Gives spread to the axes that data of few dimensions leaves flat.
  jitter();
  const work = { count: rows, grain: 1024 };
  for (let round = 0; round < SMOOTHING_ROUNDS; round++) {
    for (let step = 0; step < STEPS_PER_ROUND; step += 2) {
      await workspace.runPaced(controls, 'smoothPositions', work, layout, 1, data, data, spare.data);
      await workspace.runPaced(controls, 'smoothPositions', work, layout, 1, spare.data, spare.data, data);
    }
    whiten(workspace, positions, spare);
  }
  jitter();
}
