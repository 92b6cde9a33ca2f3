import { rowOf, Stage, type Controls, type Vectors } from '@newsloom/core';
import { unpad, Workspace, type PaddedRows, type Struct } from '@newsloom/kernels';
import { RowIndex } from '../distinct';
import { directedGraph } from './fuzzy-graph';
import { createLayout, loadForces, optimise, type Forces } from './layout';
import { loadPoints, type UmapModel } from './model';
import { emptyLists } from './neighbours';

const EPOCHS = 50;
const RATE = 0.25;
const EXTRA_BEAM_WIDTH = 16;

/** Places new points in a fitted layout. A point's place does not depend on the others that come with it. */
export class Placement {
  private readonly fitted: RowIndex;
  private readonly anchors: PaddedRows;
  private readonly forces: Forces;

  private constructor(
    private readonly model: UmapModel,
    private readonly workspace: Workspace,
    private readonly index: Struct<'SearchIndex'>,
  ) {
    this.fitted = new RowIndex(model.points);
    for (let row = 0; row < model.points.rows; row++) this.fitted.add(row);
    this.anchors = workspace.paddedRows(model.positions, 8);
    this.forces = loadForces(workspace, model.settings);
  }

  static async open(model: UmapModel, threads: number): Promise<Placement> {
    const workspace = new Workspace(threads);
    const { points } = emptyLists(workspace, await loadPoints(workspace, model.points, model.settings), 1);
    const trees = model.trees.map(({ firstLeaf, order, splits }) =>
      workspace.struct('ProjectionTree', {
        firstLeaf,
        order: workspace.ints(order),
        splits: workspace.ints(splits),
      }),
    );
    const beamWidth = Math.min(model.points.rows, model.settings.neighbours + EXTRA_BEAM_WIDTH);
    workspace.reserveScratch(model.points.rows / 8 + 8 * beamWidth + 4 * model.points.dimensions);
    const index = workspace.struct('SearchIndex', {
      points,
      beamWidth,
      trees: workspace.ints(trees),
      treeCount: trees.length,
      offsets: workspace.ints(model.adjacency.offsets),
      adjacent: workspace.ints(model.adjacency.values),
    });
    return new Placement(model, workspace, index);
  }

  async place(vectors: Vectors, controls: Controls): Promise<Vectors> {
    const { workspace, anchors, model } = this;
    const { settings } = model;
    const count = vectors.rows;
    const queries = await loadPoints(workspace, vectors, settings);
    const lists = emptyLists(workspace, queries, Math.min(settings.neighbours, model.points.rows));
    const buffers = [0, 1].map(() =>
      workspace.paddedRows({ rows: count, dimensions: settings.dimensions }, 8),
    );
    const allocated: (number | ArrayBufferView)[] = [queries.data, ...buffers.map(({ data }) => data)];
    try {
      await workspace.runPaced(
        new Stage('Nearest neighbours', count, controls),
        'searchNeighbours',
        { count, grain: 16 },
        this.index,
        lists.struct,
      );
      const graph = directedGraph(workspace, lists, settings.metric === 'cosine', settings.neighbours);
      const layout = createLayout(workspace, graph, this.forces, anchors, 1);
      allocated.push(layout, ...Object.values(graph));
      workspace.run(
        'smoothPositions',
        { count, grain: 1024 },
        layout,
        0,
        anchors.data,
        buffers[1].data,
        buffers[0].data,
      );
      const placed = unpad(
        await optimise(
          workspace,
          layout,
          buffers,
          { epochs: EPOCHS, rate: RATE, seed: settings.seed, anchors },
          controls,
        ),
      );
      for (let row = 0; row < count; row++) {
        const same = this.fitted.find(rowOf(vectors, row));
        if (same >= 0) rowOf(placed, row).set(rowOf(model.positions, same));
      }
      return placed;
    } finally {
      lists.free();
      workspace.free(...allocated);
    }
  }
}
