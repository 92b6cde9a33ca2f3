import { forEachRow, zeroVectors, type Vectors } from '@newsloom/core';
import type { Struct } from './address';
import type { Workspace } from './workspace';

export interface LaneTableShape {
  rows: number;
  /** Floats in a row; a multiple of 8. */
  stride: number;
  /** How many of those are parameters, if optimiser state follows them. */
  parameters?: number;
  lanes: number;
  /** The most rows that one lane can change in one round. */
  changesPerRound: number;
}

/** An embedding table that several lanes train at once, repeatably. `assembly/embedding/lanes.ts` has the method. */
export class LaneTable {
  readonly struct: Struct<'LaneTable'>;
  private readonly views: Int32Array;

  constructor(
    private readonly workspace: Workspace,
    private readonly shape: LaneTableShape,
  ) {
    const { rows, stride, lanes, parameters = stride } = shape;
    const rowBytes = 4 * stride;
    const capacity = lanes > 1 ? Math.min(rows, shape.changesPerRound) : 0;
    const first = workspace.floats((rows + lanes * capacity) * stride).byteOffset;
    this.views = workspace.ints(lanes * rows);
    for (let view = 0; view < this.views.length; view++) this.views[view] = first + (view % rows) * rowBytes;
    const slots = workspace.ints(3 * lanes * capacity);
    for (let slot = 0; slot < lanes * capacity; slot++)
      slots[3 * slot + 1] = first + (rows + slot) * rowBytes;
    this.struct = workspace.struct('LaneTable', {
      ...{ lanes, rows, rowBytes, capacity, slots },
      parameterBytes: 4 * parameters,
      views: this.views,
      used: workspace.ints(16 * lanes),
    });
    workspace.reserveScratch(2 * rowBytes);
  }

  /** Ends a round. Rows move in memory when they are merged. */
  merge(): void {
    if (this.shape.lanes > 1)
      this.workspace.run('mergeLanes', { count: this.shape.lanes, grain: 1 }, this.struct);
  }

  /** Part of a row, valid until the next merge. */
  row(row: number, length: number, firstColumn: number = 0): Float32Array {
    return new Float32Array(
      this.workspace.heap.memory.buffer,
      (this.views[row] >>> 0) + 4 * firstColumn,
      length,
    );
  }

  async read(firstRow: number, rows: number, dimensions: number): Promise<Vectors> {
    const vectors = zeroVectors(rows, dimensions);
    await forEachRow(rows, (row) => vectors.data.set(this.row(firstRow + row, dimensions), row * dimensions));
    return vectors;
  }

  write(firstRow: number, { rows, dimensions, data }: Vectors): void {
    for (let row = 0; row < rows; row++) {
      this.row(firstRow + row, dimensions).set(data.subarray(row * dimensions, (row + 1) * dimensions));
    }
  }
}
