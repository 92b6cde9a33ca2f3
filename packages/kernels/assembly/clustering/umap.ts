// UMAP (McInnes et al., 2018): edge weights from distances, and the layout.

import { element, f32At, i32At, scratch, setAt } from '../base/memory';
import { scaleBits, scramble } from '../base/random';
import { exp, madd, splatSum, sumLanes } from '../base/simd';
import { addScaled, clear, copy, scale } from '../base/vector';
import { listOf, NeighbourGraph } from '../neighbours/join';
import { distanceOf, entryAt, indexOf } from '../neighbours/nearest-list';

/**
 * wᵢⱼ = exp(−(dᵢⱼ − ρᵢ) / σᵢ), where ρᵢ is the nearest distance and σᵢ makes the weights sum to `total`.
 * Between unit vectors, the cosine distance is half the squared distance.
 */
export function weighNeighbours(
  from: i32,
  to: i32,
  graph: NeighbourGraph,
  cosine: bool,
  total: f32,
  indices: usize,
  weights: usize,
): void {
  const count = graph.neighbours;
  const gaps = scratch((count + 4) * 4);
  const trial = scratch((count + 4) * 4);
  for (let point = from; point < to; point++) {
    let nearest: f32 = 0;
    let mean: f32 = 0;
    for (let rank = 0; rank < count; rank++) {
      const entry = entryAt(listOf(graph, point), rank);
      const distance = cosine ? distanceOf(entry) / 2 : sqrt<f32>(distanceOf(entry));
      if (rank == 0) nearest = distance;
      mean += distance / <f32>count;
      setAt<f32>(gaps, rank, nearest - distance);
      setAt<i32>(indices, point * count + rank, indexOf(entry));
    }
    v128.store(element(gaps, count), f32x4.splat(-Infinity));
    // Bisection on log σ, above the floor that the reference implementation sets.
    let low = max<f32>(1e-3 * mean, 1e-15);
    let high = low * 1e7;
    for (let step = 0; step < 20; step++) {
      const sigma = sqrt<f32>(low) * sqrt<f32>(high);
      let sums = f32x4.splat(0);
      for (let rank = 0; rank < count; rank += 4) {
        const weight = exp(f32x4.div(v128.load(element(gaps, rank)), f32x4.splat(sigma)));
        v128.store(element(trial, rank), weight);
        sums = f32x4.add(sums, weight);
      }
      if (sumLanes(sums) > total) high = sigma;
      else low = sigma;
    }
    for (let rank = 0; rank < count; rank++) setAt<f32>(weights, point * count + rank, f32At(trial, rank));
  }
}

/** A weighted graph, as CSR, whose points have positions padded to a multiple of 8 floats. */
@unmanaged
export class Layout {
  offsets: usize;
  adjacent: usize;
  weights: usize;
  positionBytes: usize;
  /** The two forces, divided by the distance, looked up by the top 16 bits of the squared distance. */
  attraction: usize;
  repulsion: usize;
  negatives: i32;
  /** How many points there are to be attracted to and repelled by. */
  anchorCount: i32;
  /** How many times a sampled edge pulls: twice in a fit, since each edge is listed at both its ends. */
  pulls: i32;
}

/** Moves each point to the weighted mean of its neighbours and itself. Repeated, this nears the spectral layout. */
export function smoothPositions(
  from: i32,
  to: i32,
  layout: Layout,
  ownWeight: f32,
  anchors: usize,
  own: usize,
  moved: usize,
): void {
  const bytes = layout.positionBytes;
  for (let point = from; point < to; point++) {
    const target = moved + point * bytes;
    let total = ownWeight;
    copy(target, own + point * bytes, bytes);
    scale(target, ownWeight, bytes);
    for (let edge = i32At(layout.offsets, point); edge < i32At(layout.offsets, point + 1); edge++) {
      addScaled(target, f32At(layout.weights, edge), anchors + i32At(layout.adjacent, edge) * bytes, bytes);
      total += f32At(layout.weights, edge);
    }
    scale(target, 1 / total, bytes);
  }
}

/** step += clip(force(|position − other|²) · (position − other)), each coordinate to ±4. */
// @inline
function addForce(bytes: usize, position: usize, other: usize, forces: usize, step: usize): void {
  let squares = f32x4.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    const gap = f32x4.sub(v128.load(position + at), v128.load(other + at));
    squares = madd(gap, gap, squares);
  }
  const force = v128.load32_splat(element(forces, i16x8.extract_lane_u(splatSum(squares), 1) & 0x7fff));
  for (let at: usize = 0; at < bytes; at += 16) {
    const push = f32x4.mul(force, f32x4.sub(v128.load(position + at), v128.load(other + at)));
    v128.store(
      step + at,
      f32x4.add(v128.load(step + at), f32x4.pmin(f32x4.pmax(push, f32x4.splat(-4)), f32x4.splat(4))),
    );
  }
}

/** One epoch. A point moves only itself, against the last epoch's `anchors`, so threads never meet. */
export function movePoints(
  from: i32,
  to: i32,
  layout: Layout,
  anchors: usize,
  own: usize,
  moved: usize,
  epoch: i32,
  rate: f32,
  seed: u32,
): void {
  const bytes = layout.positionBytes;
  const step = scratch(bytes);
  const due = scratch(0);
  for (let point = from; point < to; point++) {
    const position = moved + point * bytes;
    copy(position, own + point * bytes, bytes);
    // Seeded by the position, so that a new point lands in the same place whatever batch it is in.
    let state = scramble(seed + load<u32>(position));
    // An edge of weight w is due in a share w of the epochs.
    let dueCount = 0;
    for (let edge = i32At(layout.offsets, point); edge < i32At(layout.offsets, point + 1); edge++) {
      const weight = f32At(layout.weights, edge);
      setAt<i32>(due, dueCount, i32At(layout.adjacent, edge));
      dueCount += <i32>(floor(<f32>(epoch + 1) * weight) > <f32>epoch * weight);
    }
    for (let edge = 0; edge < dueCount; edge++) {
      const neighbour = anchors + i32At(due, edge) * bytes;
      for (let pull = 0; pull < layout.pulls; pull++) {
        clear(step, bytes);
        addForce(bytes, position, neighbour, layout.attraction, step);
        for (let draw = 0; pull == 0 && draw < layout.negatives; draw++) {
          state = state * 1664525 + 1013904223;
          addForce(
            bytes,
            position,
            anchors + scaleBits(state, layout.anchorCount) * bytes,
            layout.repulsion,
            step,
          );
        }
        addScaled(position, rate, step, bytes);
      }
    }
  }
}
