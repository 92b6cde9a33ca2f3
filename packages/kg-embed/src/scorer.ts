import type { Vectors } from '@newsloom/core';
import { Workspace } from '@newsloom/kernels';
import type { GraphSettings } from './settings';
import { createTables, type Tables } from './tables';
import type { Trained } from './training';

export const QUERIES_PER_BLOCK = 16;

/** Distances from queries to every entity. */
export class Scorer {
  private readonly tables: Tables;
  private readonly anchors: Int32Array;
  private readonly buffer: Float32Array;

  constructor(
    settings: GraphSettings,
    trained: Trained,
    relations: number,
    readonly threads: number,
  ) {
    const workspace = new Workspace(threads);
    const entities = trained.entities.vectors.rows;
    this.tables = createTables(workspace, settings, {
      entities,
      relations,
      lanes: 1,
      triplesPerRound: 0,
      negativesPerRound: 0,
    });
    this.tables.entities.write(trained.entities);
    this.tables.relations.write(trained.relations);
    this.anchors = workspace.ints(QUERIES_PER_BLOCK);
    this.buffer = workspace.floats(QUERIES_PER_BLOCK * entities);
    workspace.reserveScratch(4 * (QUERIES_PER_BLOCK + 1) * (settings.dimensions + 8));
  }

  /** [anchors, entities], valid until the next call. An anchor is the known end of a triple. */
  distances(anchors: ArrayLike<number>, relation: number, predictsHead: boolean): Vectors {
    const { workspace, struct, entities } = this.tables;
    this.anchors.set(anchors);
    workspace.run(
      'scoreEntities',
      { count: entities.rows, grain: 512 },
      struct,
      this.anchors,
      anchors.length,
      relation,
      predictsHead,
      this.buffer,
    );
    return {
      rows: anchors.length,
      dimensions: entities.rows,
      data: this.buffer.subarray(0, anchors.length * entities.rows),
    };
  }
}
