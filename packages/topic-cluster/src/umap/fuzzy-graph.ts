import { forEachRow, type Lists } from '@newsloom/core';
import type { Workspace } from '@newsloom/kernels';
import type { NeighbourLists } from './neighbours';

/** Each point's adjacent points, with an edge weight for each. */
export interface WeightedGraph extends Lists {
  weights: Float32Array;
}

/** Each point's edges to its own neighbours. UMAP counts a point among its `neighbours`, and sums weights to log₂ of that. */
export function directedGraph(
  workspace: Workspace,
  lists: NeighbourLists,
  cosine: boolean,
  neighbours: number,
): WeightedGraph {
  const { count } = lists;
  const offsets = workspace.ints(count + 1);
  for (let point = 0; point <= count; point++) offsets[point] = point * lists.neighbours;
  const values = workspace.ints(count * lists.neighbours);
  const weights = workspace.floats(values.length);
  workspace.run(
    'weighNeighbours',
    { count, grain: 1024 },
    lists.struct,
    cosine,
    Math.log2(neighbours),
    values,
    weights,
  );
  return { offsets, values, weights };
}

/** The fuzzy union w = a + b − a·b of each edge with its reverse. */
export async function symmetrise(workspace: Workspace, directed: WeightedGraph): Promise<WeightedGraph> {
  const count = directed.offsets.length - 1;
  const degree = directed.offsets[1];
  const reverse = new Int32Array(directed.values.length).fill(-1);
  const offsets = workspace.ints(count + 1);
  await forEachRow(count, (point) => {
    for (let edge = point * degree; edge < (point + 1) * degree; edge++) {
      const other = directed.values[edge];
      for (let back = other * degree; back < (other + 1) * degree; back++)
        if (directed.values[back] === point) reverse[edge] = back;
      if (reverse[edge] < 0) offsets[other + 1]++;
    }
  });
  for (let point = 0; point < count; point++) offsets[point + 1] += offsets[point] + degree;

  const values = workspace.ints(offsets[count]);
  const weights = workspace.floats(offsets[count]);
  const next = offsets.slice();
  await forEachRow(count, (point) => {
    for (let edge = point * degree; edge < (point + 1) * degree; edge++) {
      const other = directed.values[edge];
      const forward = directed.weights[edge];
      const backward = reverse[edge] < 0 ? 0 : directed.weights[reverse[edge]];
      values[next[point]] = other;
      weights[next[point]++] = forward + backward - forward * backward;
      if (reverse[edge] >= 0) continue;
      values[next[other]] = point;
      weights[next[other]++] = forward;
    }
  });
  return { offsets, values, weights };
}
