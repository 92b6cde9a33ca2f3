import { groupByKey, listAt } from '@newsloom/core';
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

export interface SelectionSettings {
  minSamples: number;
  maxClusterSize: number;
  allowSingleCluster?: boolean;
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
      density < GREATEST_DENSITY &&
      sizes[children[2 * merge]] >= minClusterSize &&
      sizes[children[2 * merge + 1]] >= minClusterSize;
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
 * For each cluster, the greatest density at which anything leaves it, a child included. Copies of a point are infinitely
 * dense, and would dwarf all else. Where a cluster ends in copies, it gets about the density that one of them would
 * have alone: that of the last `minSamples` other points to leave.
 */
function peaksOf(
  { parents, births, pointClusters, pointDensities }: Hierarchy,
  minSamples: number,
): Float64Array {
  const peaks = new Float64Array(parents.length);
  pointClusters.forEach(
    (cluster, point) => (peaks[cluster] = Math.max(peaks[cluster], pointDensities[point])),
  );
  for (let cluster = 1; cluster < parents.length; cluster++)
    peaks[parents[cluster]] = Math.max(peaks[parents[cluster]], births[cluster]);
  if (!peaks.includes(GREATEST_DENSITY)) return peaks;
  const members = groupByKey(pointClusters, parents.length);
  return peaks.map((peak, cluster) => {
    if (peak < GREATEST_DENSITY) return peak;
    const others = Float64Array.from(listAt(members, cluster), (point) => pointDensities[point])
      .filter((density) => density < GREATEST_DENSITY)
      .sort();
    return others[Math.max(0, others.length - minSamples)] ?? peak;
  });
}

/**
 * Excess of mass: a cluster is chosen unless its descendants together are more stable. The root is chosen only with
 * `allowSingleCluster`, and a cluster above `maxClusterSize` only if it does not split.
 */
export function select(
  hierarchy: Hierarchy,
  { minSamples, maxClusterSize, allowSingleCluster }: SelectionSettings,
): Selection {
  const { parents, stabilities, pointClusters } = hierarchy;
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

  const allPeaks = peaksOf(hierarchy, minSamples);
  const labels = new Int32Array(parents.length).fill(-1);
  const peaks: number[] = [];
  for (let cluster = allowSingleCluster ? 0 : 1; cluster < parents.length; cluster++) {
    labels[cluster] = labels[parents[cluster]] ?? -1;
    if (labels[cluster] < 0 && beatsDescendants(cluster)) labels[cluster] = peaks.push(allPeaks[cluster]) - 1;
  }
  return { labels, peaks: Float64Array.from(peaks) };
}
