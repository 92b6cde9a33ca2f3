// UMAP (McInnes et al., 2018): edge weights from distances, and the layout.

import { addressAt, element, f32At, i32At, scratch, setAt } from '../base/memory';
import { randomBelow, scramble, seedRandom } from '../base/random';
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
  /** Room for the positions of 2¹² repelling points. */
  repellers: usize;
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

/** One epoch's repelling points. A sample this small stays in the cache, however many points there are. */
const REPELLER_BITS: i32 = 12;

export function drawRepellers(from: i32, to: i32, layout: Layout, anchors: usize, seed: u32): void {
  const bytes = layout.positionBytes;
  seedRandom(seed, from);
  for (let place = from; place < to; place++)
    copy(layout.repellers + place * bytes, anchors + randomBelow(layout.anchorCount) * bytes, bytes);
}

// @inline
function clipped(force: v128, gap: v128): v128 {
  return f32x4.pmin(f32x4.pmax(f32x4.mul(force, gap), f32x4.splat(-4)), f32x4.splat(4));
}

/**
 * position += rate · Σ clip(force(|position − other|²) · (position − other)), over the neighbour and some repellers.
 * The first 8 coordinates, which are nearly always all, stay in registers. `step` sums the rest, and is left zero.
 */
// @inline
function applyForces(
  layout: Layout,
  position: usize,
  neighbour: usize,
  repellers: i32,
  seed: u32,
  rate: f32,
  step: usize,
): u32 {
  const bytes = layout.positionBytes,
    repulsion = layout.repulsion,
    sample = layout.repellers;
  const low = v128.load(position),
    high = v128.load(position, 16);
  let lowStep = f32x4.splat(0),
    highStep = lowStep;
  let other = neighbour,
    forces = layout.attraction,
    state = seed;
  for (let left = repellers; left >= 0; left--) {
    const lowGap = f32x4.sub(low, v128.load(other)),
      highGap = f32x4.sub(high, v128.load(other, 16));
    let squares = madd(lowGap, lowGap, f32x4.mul(highGap, highGap));
    for (let at: usize = 32; at < bytes; at += 16) {
      const gap = f32x4.sub(v128.load(position + at), v128.load(other + at));
      squares = madd(gap, gap, squares);
    }
    const force = v128.load32_splat(element(forces, i16x8.extract_lane_u(splatSum(squares), 1) & 0x7fff));
    lowStep = f32x4.add(lowStep, clipped(force, lowGap));
    highStep = f32x4.add(highStep, clipped(force, highGap));
    for (let at: usize = 32; at < bytes; at += 16) {
      v128.store(
        step + at,
        f32x4.add(
          v128.load(step + at),
          clipped(force, f32x4.sub(v128.load(position + at), v128.load(other + at))),
        ),
      );
    }
    state = state * 1664525 + 1013904223;
    other = sample + (state >> (32 - REPELLER_BITS)) * bytes;
    forces = repulsion;
  }
  v128.store(position, madd(f32x4.splat(rate), lowStep, low));
  v128.store(position, madd(f32x4.splat(rate), highStep, high), 16);
  if (bytes > 32) {
    addScaled(position + 32, rate, step + 32, bytes - 32);
    clear(step, bytes);
  }
  return state;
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
  clear(step, bytes);
  for (let point = from; point < to; point++) {
    const position = moved + point * bytes;
    copy(position, own + point * bytes, bytes);
    // Seeded by the position, so that a new point lands in the same place whatever batch it is in.
    let state = scramble(seed + load<u32>(position));
    // An edge of weight w is due in a share w of the epochs.
    let dueCount = 0;
    for (let edge = i32At(layout.offsets, point); edge < i32At(layout.offsets, point + 1); edge++) {
      const weight = f32At(layout.weights, edge);
      setAt<usize>(due, dueCount, anchors + i32At(layout.adjacent, edge) * bytes);
      dueCount += <i32>(floor(<f32>(epoch + 1) * weight) > <f32>epoch * weight);
    }
    // Reading the neighbours together lets their cache misses overlap.
    let touched = 0;
    for (let edge = 0; edge < dueCount; edge++) touched += load<i32>(addressAt(due, edge));
    setAt<i32>(due, dueCount, touched);
    for (let edge = 0; edge < dueCount; edge++) {
      for (let pull = 0; pull < layout.pulls; pull++) {
        state = applyForces(
          layout,
          position,
          addressAt(due, edge),
          pull == 0 ? layout.negatives : 0,
          state,
          rate,
          step,
        );
      }
    }
  }
}
