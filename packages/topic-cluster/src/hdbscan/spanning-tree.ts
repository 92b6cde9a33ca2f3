import { range, Stage, type Controls } from '@newsloom/core';
import { Nearest, searchKdTree, type KdTree } from './kd-tree';
import { UnionFind } from './union-find';

/** The minimum spanning tree under mutual reachability. Distances are squared. */
export interface SpanningTree {
  /** Each point's distance to its `minSamples`th neighbour, itself counted. */
  cores: Float32Array;
  /** Edge e joins ends[2e] and ends[2e + 1]. */
  ends: Int32Array;
  weights: Float32Array;
}

/** Borůvka's algorithm: each round joins every component to its nearest, so there are at most log₂ n rounds. */
export async function spanningTree(
  tree: KdTree,
  minSamples: number,
  controls: Controls,
): Promise<SpanningTree> {
  const { workspace, count, order } = tree;
  const nearest = new Nearest(workspace, count, minSamples);
  await searchKdTree(tree, nearest, new Stage('Core distances', count, controls));
  const cores = workspace.floats(count);
  for (let place = 0; place < count; place++) cores[place] = nearest.squaredDistance(place, minSamples - 1);

  const components = workspace.ints(range(count));
  const partners = workspace.ints(count).fill(-1);
  const reach = workspace.floats(cores);
  const bounds = workspace.floats(count);
  const forest = workspace.struct('SpanningForest', {
    ...{ cores, components, partners, bounds },
    tree: tree.struct,
    neighbours: minSamples,
    lists: nearest.words,
    nodeCores: workspace.floats(tree.nodes),
    nodeComponents: workspace.ints(tree.nodes),
    weights: reach,
  });

  const joined = new UnionFind(count);
  const result = {
    cores: new Float32Array(count),
    ends: new Int32Array(2 * (count - 1)),
    weights: new Float32Array(count - 1),
  };
  const stage = new Stage('Spanning tree', Math.ceil(Math.log2(count)), controls);
  for (let edges = 0; edges < count - 1; await stage.advance()) {
    bounds.fill(Infinity);
    workspace.run('labelKdNodes', { count: tree.nodes, grain: 1, serial: true }, forest);
    await workspace.runPaced(controls, 'reuseEdges', { count, grain: 4096 }, forest);
    await workspace.runPaced(controls, 'findEdges', { count, grain: 256 }, forest);
    for (let place = 0; place < count; place++) {
      if (partners[place] < 0 || reach[place] !== bounds[components[place]]) continue;
      bounds[components[place]] = -1;
      const [root, other] = [joined.find(place), joined.find(partners[place])];
      if (root === other) continue;
      joined.attach(root, other);
      result.ends[2 * edges] = order[place];
      result.ends[2 * edges + 1] = order[partners[place]];
      result.weights[edges++] = reach[place];
    }
    for (let place = 0; place < count; place++) components[place] = joined.find(place);
  }
  await stage.finish();
  for (let place = 0; place < count; place++) result.cores[order[place]] = cores[place];
  return result;
}
