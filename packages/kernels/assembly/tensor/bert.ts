// BERT's forward pass (Devlin et al., 2019). Each thread takes a batch of texts through every layer, so none waits for another.

import { element, f32At, i32At, roundUp, scratch, setAt } from '../base/memory';
import { exp, madd, sumLanes } from '../base/simd';
import { tile, TILE_BYTES, TILE_ROWS } from '../base/tile';
import { addScaled, clear, combine, copy, dot, normalise, scale } from '../base/vector';
import { pack } from './matmul';

/**
 * `weights` holds the embeddings' norm, and then for each layer: query, key and value as one dense layer, the attention's
 * output, a norm, two dense layers and a norm. A dense layer is its packed weights and its biases; a norm, gains and biases.
 * `width`, `inner` and each head's width are multiples of 16.
 */
@unmanaged
export class Bert {
  words: usize;
  /** With the first token type's vector added. */
  positions: usize;
  weights: usize;
  width: i32;
  inner: i32;
  heads: i32;
  layers: i32;
  epsilon: f32;
  /** 1 for the first token's vector, 0 for the mean. */
  poolsFirst: i32;
}

/** A panel of this depth stays in the first-level cache while all rows pass it. */
const BLOCK_DEPTH: i32 = 384;

/** Lays out panels of a dense layer whose weights are stored as [outputs, inputs]. */
export function packDense(from: i32, to: i32, packed: usize, weights: usize, inputs: i32): void {
  pack(
    element(packed, 16 * from * inputs),
    element(weights, 16 * from * inputs),
    inputs,
    16 * (to - from),
    1,
    inputs,
  );
}

function addPanel(
  targets: usize,
  column: usize,
  a: usize,
  aStride: i32,
  panel: usize,
  rows: i32,
  depth: i32,
): void {
  const aRowBytes = (<usize>aStride) << 2;
  let row = 0;
  for (; row + TILE_ROWS <= rows; row += TILE_ROWS)
    tile(TILE_ROWS, false, element(targets, row), column, a + row * aRowBytes, aRowBytes, 4, panel, depth);
  for (; row < rows; row++)
    tile(1, false, element(targets, row), column, a + row * aRowBytes, aRowBytes, 4, panel, depth);
}

/** C += A · B, where B is packed. `targets` has room for an address for each row. */
function addProduct(
  targets: usize,
  c: usize,
  cStride: i32,
  a: usize,
  aStride: i32,
  packed: usize,
  rows: i32,
  depth: i32,
  columns: i32,
): void {
  for (let row = 0; row < rows; row++) setAt<usize>(targets, row, element(c, row * cStride));
  for (let step = 0; step < depth; step += BLOCK_DEPTH)
    for (let column = 0; column < columns; column += 16) {
      const panel = element(packed, column * depth) + step * TILE_BYTES;
      addPanel(targets, 4 * column, element(a, step), aStride, panel, rows, min(BLOCK_DEPTH, depth - step));
    }
}

/** Y = X · W + b, or with `adds` Y += that. Gives the address of the next weights. */
function dense(
  targets: usize,
  y: usize,
  x: usize,
  weights: usize,
  rows: i32,
  inputs: i32,
  outputs: i32,
  adds: bool,
): usize {
  const biases = element(weights, inputs * outputs);
  for (let row = 0; row < rows; row++)
    if (adds) addScaled(element(y, row * outputs), 1, biases, 4 * outputs);
    else copy(element(y, row * outputs), biases, 4 * outputs);
  addProduct(targets, y, outputs, x, inputs, weights, rows, inputs, outputs);
  return element(biases, outputs);
}

/** Layer normalisation. Gives the address of the next weights. */
function norm(model: Bert, x: usize, weights: usize, rows: i32): usize {
  const bytes = <usize>(4 * model.width);
  for (let row = x; row < x + rows * bytes; row += bytes) {
    let sums = f32x4.splat(0);
    for (let at: usize = 0; at < bytes; at += 16) sums = f32x4.add(sums, v128.load(row + at));
    const mean = f32x4.splat(sumLanes(sums) / <f32>model.width);
    for (let at: usize = 0; at < bytes; at += 16) v128.store(row + at, f32x4.sub(v128.load(row + at), mean));
    const factor = f32x4.splat(1 / sqrt<f32>(dot(row, row, bytes) / <f32>model.width + model.epsilon));
    for (let at: usize = 0; at < bytes; at += 16)
      v128.store(
        row + at,
        madd(
          f32x4.mul(v128.load(row + at), factor),
          v128.load(weights + at),
          v128.load(weights + bytes + at),
        ),
      );
  }
  return weights + 2 * bytes;
}

/** x · Φ(x) = max(x, 0) − |x| · Φ(−|x|), with the tail by Abramowitz and Stegun's 7.1.26. */
// @inline
function gelu(x: v128): v128 {
  const size = f32x4.abs(x);
  const t = f32x4.div(f32x4.splat(1), madd(size, f32x4.splat(0.23164189), f32x4.splat(1)));
  let series = madd(t, f32x4.splat(0.5307027), f32x4.splat(-0.726576));
  series = madd(t, series, f32x4.splat(0.7107069));
  series = madd(t, series, f32x4.splat(-0.14224837));
  series = madd(t, series, f32x4.splat(0.1274148));
  // The floor keeps the product clear of subnormal numbers, which are slow.
  const density = exp(f32x4.pmax(f32x4.mul(f32x4.mul(x, x), f32x4.splat(-0.5)), f32x4.splat(-40)));
  return f32x4.sub(f32x4.pmax(x, f32x4.splat(0)), f32x4.mul(f32x4.mul(size, t), f32x4.mul(series, density)));
}

function activate(x: usize, end: usize): void {
  for (let at = x; at < end; at += 32) {
    const low = gelu(v128.load(at));
    const high = gelu(v128.load(at, 16));
    v128.store(at, low);
    v128.store(at, high, 16);
  }
}

/** The softmax of `factor` times the first `count` of `stride` scores. */
function weigh(scores: usize, count: i32, stride: i32, factor: f32): void {
  let most = f32At(scores, 0);
  for (let index = 1; index < count; index++) if (f32At(scores, index) > most) most = f32At(scores, index);
  for (let index = count; index < stride; index++) setAt<f32>(scores, index, f32.NEGATIVE_INFINITY);
  let sums = f32x4.splat(0);
  for (let at = scores; at < element(scores, stride); at += 16) {
    const exponent = f32x4.mul(f32x4.sub(v128.load(at), f32x4.splat(most)), f32x4.splat(factor));
    const weights = exp(f32x4.pmax(exponent, f32x4.splat(-40)));
    v128.store(at, weights);
    sums = f32x4.add(sums, weights);
  }
  scale(scores, 1 / sumLanes(sums), 4 * stride);
}

/** Adds one text's attention to `mixed`. Each row of `projected` is a query, a key and a value. */
function attend(
  model: Bert,
  targets: usize,
  mixed: usize,
  projected: usize,
  count: i32,
  scores: usize,
  packed: usize,
): void {
  const width = model.width;
  const size = width / model.heads;
  const stride = roundUp(count, 16);
  for (let first = 0; first < width; first += size) {
    clear(scores, 4 * count * stride);
    pack(packed, element(projected, width + first), size, count, 1, 3 * width);
    addProduct(targets, scores, stride, element(projected, first), 3 * width, packed, count, size, stride);
    for (let row = 0; row < count; row++)
      weigh(element(scores, row * stride), count, stride, 1 / sqrt<f32>(<f32>size));
    pack(packed, element(projected, 2 * width + first), count, size, 3 * width, 1);
    addProduct(targets, element(mixed, first), width, scores, stride, packed, count, count, size);
  }
}

/**
 * Writes a unit vector for each text. Batch b has the texts from `batches[b]` on, and text t the `tokens` from `offsets[t]` on.
 * With batches of up to `most` tokens, a multiple of 16, it needs 4 · most · (3 · width + max(3 · width, inner) + most + 1) bytes of scratch.
 */
export function encodeTexts(
  from: i32,
  to: i32,
  model: Bert,
  batches: usize,
  offsets: usize,
  tokens: usize,
  most: i32,
  vectors: usize,
): void {
  const width = model.width;
  const bytes = <usize>(4 * width);
  const hidden = scratch(most * bytes);
  const mixed = scratch(most * bytes);
  const packed = scratch(most * bytes);
  const wide = scratch(4 * most * max(3 * width, model.inner));
  const scores = scratch(4 * most * most);
  const targets = scratch(4 * most);
  for (let batch = from; batch < to; batch++) {
    const firstText = i32At(batches, batch);
    const endText = i32At(batches, batch + 1);
    const base = i32At(offsets, firstText);
    const rows = i32At(offsets, endText) - base;
    for (let text = firstText; text < endText; text++)
      for (let token = i32At(offsets, text), place = 0; token < i32At(offsets, text + 1); token++, place++)
        combine(
          hidden + (token - base) * bytes,
          model.words + i32At(tokens, token) * bytes,
          1,
          model.positions + place * bytes,
          bytes,
        );
    let weights = norm(model, hidden, model.weights, rows);

    for (let layer = 0; layer < model.layers; layer++) {
      weights = dense(targets, wide, hidden, weights, rows, width, 3 * width, false);
      clear(mixed, rows * bytes);
      for (let text = firstText; text < endText; text++) {
        const row = i32At(offsets, text) - base;
        attend(
          model,
          targets,
          mixed + row * bytes,
          wide + 3 * row * bytes,
          i32At(offsets, text + 1) - base - row,
          scores,
          packed,
        );
      }
      weights = dense(targets, hidden, mixed, weights, rows, width, width, true);
      weights = norm(model, hidden, weights, rows);
      weights = dense(targets, wide, hidden, weights, rows, width, model.inner, false);
      activate(wide, element(wide, rows * model.inner));
      weights = dense(targets, hidden, wide, weights, rows, model.inner, width, true);
      weights = norm(model, hidden, weights, rows);
    }

    for (let text = firstText; text < endText; text++) {
      const vector = vectors + text * bytes;
      const first = i32At(offsets, text);
      const end = model.poolsFirst ? first + 1 : i32At(offsets, text + 1);
      clear(vector, bytes);
      for (let token = first; token < end; token++)
        addScaled(vector, 1, hidden + (token - base) * bytes, bytes);
      normalise(vector, bytes);
    }
  }
}
