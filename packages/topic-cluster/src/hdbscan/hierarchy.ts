import type { SpanningTree } from './spanning-tree';
import { UnionFind } from './union-find';

/** The condensed tree. Density is λ = 1 / distance. Cluster 0 is the root, and parents come before children. */
export interface Hierarchy {
  parents: Int32Array;
  /** The density at which each cluster splits from its parent. */
  births: Float64Array;
  /** For each point, the last cluster that it is in, and the density at which it leaves. */
  pointClusters: Int32Array;
  pointDensities: Float64Array;
  /** Σ (λ at leaving − λ at birth) over a cluster's points. */
  stabilities: Float64Array;
}

export interface Selection {
  /** For each cluster of the hierarchy, the label of the chosen cluster that holds it, or -1. */
  labels: Int32Array;
  /** For each label, the density at which a point has probability 1. */
  peaks: Float64Array;
}

/** Coinciding points are infinitely dense; a large finite value keeps sums and differences defined. */
const GREATEST_DENSITY = 1e30;

export function densityAt(squaredDistance: number): number {
  return Math.min(GREATEST_DENSITY, 1 / Math.sqrt(squaredDistance));
}

/** Edge numbers by weight. A float that is not negative sorts like its bits, so one native sort does it. */
function sortedEdges(weights: Float32Array): Int32Array {
  const bits = new Int32Array(weights.buffer);
  const pairs = new Int32Array(2 * weights.length);
  for (let edge = 0; edge < weights.length; edge++) {
    pairs[2 * edge] = edge;
    pairs[2 * edge + 1] = bits[edge];
  }
  new BigUint64Array(pairs.buffer).sort();
  return bits.map((_, rank) => pairs[2 * rank]);
}

export function condense({ cores, ends, weights }: SpanningTree, minClusterSize: number): Hierarchy {
  // Single linkage: nodes below `count` are points, and node count + m is the mth merge.
  const count = cores.length;
  const edges = sortedEdges(weights);
  const children = new Int32Array(2 * edges.length);
  const sizes = new Int32Array(2 * count - 1).fill(1);
  const merged = new UnionFind(sizes.length);
  for (let merge = 0; merge < edges.length; merge++) {
    for (let side = 0; side < 2; side++) {
      children[2 * merge + side] = merged.find(ends[2 * edges[merge] + side]);
      merged.attach(children[2 * merge + side], count + merge);
    }
    sizes[count + merge] = sizes[children[2 * merge]] + sizes[children[2 * merge + 1]];
  }

  // From the top down: a split into two large sides makes two clusters, and a small side falls out.
  const parents = [-1];
  const births = [0];
  const stabilities = [0];
  const clusters = new Int32Array(sizes.length);
  const leavesAt = new Float64Array(sizes.length);
  for (let merge = edges.length - 1; merge >= 0; merge--) {
    const node = count + merge;
    const cluster = clusters[node];
    const density = densityAt(weights[edges[merge]]);
    const hasLeft = leavesAt[node] > 0;
    const splits =
      sizes[children[2 * merge]] >= minClusterSize && sizes[children[2 * merge + 1]] >= minClusterSize;
    for (let side = 0; side < 2; side++) {
      const child = children[2 * merge + side];
      clusters[child] = cluster;
      leavesAt[child] = leavesAt[node];
      if (hasLeft || (!splits && sizes[child] >= minClusterSize)) continue;
      stabilities[cluster] += (density - births[cluster]) * sizes[child];
      if (splits) {
        clusters[child] = parents.push(cluster) - 1;
        births.push(density);
        stabilities.push(0);
      } else leavesAt[child] = density;
    }
  }
  return {
    parents: Int32Array.from(parents),
    births: Float64Array.from(births),
    stabilities: Float64Array.from(stabilities),
    pointClusters: clusters.slice(0, count),
    pointDensities: leavesAt.slice(0, count),
  };
}

/**
 * Excess of mass: a cluster is chosen unless its descendants together are more stable. The root never is,
 * nor is a cluster above `maxClusterSize` that splits.
 */
export function select(
  { parents, births, stabilities, pointClusters, pointDensities }: Hierarchy,
  maxClusterSize: number,
): Selection {
  const sizes = new Int32Array(parents.length);
  for (const cluster of pointClusters) sizes[cluster]++;
  const below = new Float64Array(parents.length);
  const splits = new Uint8Array(parents.length);
  const beatsDescendants = (cluster: number): boolean =>
    stabilities[cluster] >= below[cluster] && !(splits[cluster] && sizes[cluster] > maxClusterSize);
  for (let cluster = parents.length - 1; cluster > 0; cluster--) {
    below[parents[cluster]] += beatsDescendants(cluster) ? stabilities[cluster] : below[cluster];
    sizes[parents[cluster]] += sizes[cluster];
    splits[parents[cluster]] = 1;
  }

  // The greatest density at which anything leaves a cluster, a child included.
  const deaths = new Float64Array(parents.length);
  pointClusters.forEach(
    (cluster, point) => (deaths[cluster] = Math.max(deaths[cluster], pointDensities[point])),
  );
  const labels = new Int32Array(parents.length).fill(-1);
  for (let cluster = 1; cluster < parents.length; cluster++)
    deaths[parents[cluster]] = Math.max(deaths[parents[cluster]], births[cluster]);
  const peaks: number[] = [];
  for (let cluster = 1; cluster < parents.length; cluster++) {
    labels[cluster] = labels[parents[cluster]];
    if (labels[cluster] < 0 && beatsDescendants(cluster)) labels[cluster] = peaks.push(deaths[cluster]) - 1;
  }
  return { labels, peaks: Float64Array.from(peaks) };
}
