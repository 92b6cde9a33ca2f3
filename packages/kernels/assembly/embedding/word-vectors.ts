// word2vec and paragraph vectors with negative sampling. A block of neighbouring words shares its negatives,
// which turns its many dot products and updates into three small matrix products.

import { addressAt, element, f32At, i32At, roundUp, scratch, setAt } from '../base/memory';
import { randomBelow, randomUnit, seedRandom } from '../base/random';
import { addWeightedRows, DOT_SPILL_BYTES, dotRows } from '../base/rows';
import { madd, sigmoid } from '../base/simd';
import { clear, copy } from '../base/vector';
import { beginRound, LaneTable, readRow, writeRow } from './lanes';

@unmanaged
export class WordModel {
  /** Input words, then output words, then documents. */
  table: LaneTable;
  words: i32;
  /** Predict a word from the mean of its context (CBOW, DM), not from each part alone (skip-gram, DBOW). */
  averaged: i32;
  usesWords: i32;
  usesDocuments: i32;
  window: i32;
  negatives: i32;
  /** For each word, the chance that subsampling keeps it. */
  keepChance: usize;
  /** The alias table of the noise distribution. */
  noiseChance: usize;
  noiseAlias: usize;
  /** The most words in a passage. */
  passageLength: i32;
}

/** Documents cut into passages: passage p is tokens[starts[p] … starts[p + 1]). */
@unmanaged
export class Corpus {
  tokens: usize;
  starts: usize;
  documentOf: usize;
}

const BLOCK_WORDS: i32 = 11;
/** How many independent negative samples one shared negative may stand for. */
const NEGATIVE_WEIGHT: f32 = 4;

// This thread's working memory.
let words: usize, presence: usize, inputs: usize, outputs: usize, hidden: usize, errors: usize;
let scores: usize, weights: usize, mixture: usize, draws: usize, spill: usize;
let pitch: i32;
// The passage in hand. `frozen` leaves every row but the document's unchanged.
let lane: i32, document: usize, rate: f32, frozen: bool;

function reserve(model: WordModel): void {
  const rowBytes = model.table.rowBytes;
  const rows = BLOCK_WORDS + 1;
  pitch = roundUp(BLOCK_WORDS * (1 + model.negatives) + 2 * model.window + 8, 8);
  words = scratch(model.passageLength * 4);
  presence = scratch(model.passageLength * 4);
  inputs = scratch(pitch * 4);
  outputs = scratch(pitch * 4);
  scores = scratch(rows * pitch * 4);
  weights = scratch(rows * pitch * 4);
  mixture = scratch(rows * pitch * 4);
  draws = scratch(rows * 4);
  spill = scratch(DOT_SPILL_BYTES);
  hidden = scratch(rows * 4);
  errors = scratch(rows * 4);
  for (let row = 0; row < rows; row++) {
    setAt<usize>(hidden, row, scratch(rowBytes));
    setAt<usize>(errors, row, scratch(rowBytes));
  }
}

// @inline
function rowFor(model: WordModel, row: i32): usize {
  return frozen ? readRow(model.table, lane, row) : writeRow(model.table, lane, row);
}

/** The chance that word2vec's randomly shortened window reaches this far, used as a weight. */
// @inline
function closeness(model: WordModel, position: i32, other: i32): f32 {
  const distance = abs(position - other);
  return distance == 0 ? 0 : <f32>max(0, model.window + 1 - distance) / <f32>model.window;
}

/**
 * Lists the output rows: the words in [first, last), then shared negatives. `weights` holds each hidden row's
 * weight on each word; this adds its (negative) weight on the negatives. Returns the number of outputs.
 */
function chooseOutputs(model: WordModel, rows: i32, first: i32, last: i32, blockWords: i32): i32 {
  const positives = last - first;
  let mostDraws: f32 = 0;
  for (let row = 0; row < rows; row++) {
    let total: f32 = 0;
    for (let column = 0; column < positives; column++) total += f32At(weights, row * pitch + column);
    setAt<f32>(draws, row, total * <f32>model.negatives);
    mostDraws = max(mostDraws, total * <f32>model.negatives);
  }
  const wanted = max(
    model.negatives,
    min(<i32>ceil(mostDraws / NEGATIVE_WEIGHT), model.negatives * blockWords),
  );
  const count = roundUp(positives + wanted, 4);
  for (let column = 0; column < count; column++) {
    let word: i32;
    if (column < positives) word = i32At(words, first + column);
    else {
      word = randomBelow(model.words);
      word = select(word, i32At(model.noiseAlias, word), randomUnit() < f32At(model.noiseChance, word));
    }
    setAt<usize>(outputs, column, rowFor(model, model.words + word));
  }
  for (let row = 0; row < rows; row++) {
    const weight = -f32At(draws, row) / <f32>(count - positives);
    for (let column = positives; column < count; column++) setAt<f32>(weights, row * pitch + column, weight);
  }
  return count;
}

/** G = rate · |w| · (label − σ(H·Oᵀ)); then targets += G·O and O += Gᵀ·H. */
function descend(model: WordModel, rows: i32, count: i32, targets: usize): void {
  const rowBytes = model.table.rowBytes;
  dotRows(hidden, rows, outputs, count, rowBytes, scores, pitch * 4, spill);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < count; column += 4) {
      const at = element(scores, row * pitch + column);
      const weight = f32x4.mul(v128.load(element(weights, row * pitch + column)), f32x4.splat(rate));
      // The floor keeps a confident score from giving a subnormal, and slow, gradient.
      const chance = sigmoid(f32x4.pmax(v128.load(at), f32x4.splat(-20)));
      v128.store(at, madd(f32x4.neg(f32x4.abs(weight)), chance, f32x4.pmax(weight, f32x4.splat(0))));
    }
  }
  addWeightedRows(targets, rows, scores, pitch * 4, 4, outputs, count, rowBytes);
  if (!frozen) addWeightedRows(outputs, count, scores, 4, pitch * 4, hidden, rows, rowBytes);
}

/** Skip-gram and DBOW: each word predicts its neighbours, and the document predicts each word. */
function trainSeparately(model: WordModel, start: i32, end: i32, length: i32): void {
  const withWords = model.usesWords && !frozen;
  const first = withWords ? max(0, start - model.window) : start;
  const last = withWords ? min(length, end + model.window) : end;
  let rows = 0;
  for (let position = start; withWords && position < end; position++, rows++) {
    setAt<usize>(inputs, rows, rowFor(model, i32At(words, position)));
    for (let other = first; other < last; other++)
      setAt<f32>(weights, rows * pitch + other - first, closeness(model, position, other));
  }
  if (document) {
    setAt<usize>(inputs, rows, document);
    for (let other = first; other < last; other++) {
      setAt<f32>(
        weights,
        rows * pitch + other - first,
        other >= start && other < end ? f32At(presence, other) : 0,
      );
    }
    rows++;
  }
  for (let row = 0; row < rows; row++)
    copy(addressAt(hidden, row), addressAt(inputs, row), model.table.rowBytes);
  descend(model, rows, chooseOutputs(model, rows, first, last, end - start), inputs);
}

/** CBOW and DM: the mean of a word's neighbours and its document predicts the word. */
function trainAveraged(model: WordModel, start: i32, end: i32, length: i32): void {
  const rowBytes = model.table.rowBytes;
  const first = max(0, start - model.window);
  const contextWords = min(length, end + model.window) - first;
  const sources = contextWords + (document ? 1 : 0);
  const rows = end - start;
  for (let source = 0; source < contextWords; source++)
    setAt<usize>(inputs, source, rowFor(model, i32At(words, first + source)));
  setAt<usize>(inputs, contextWords, document);
  for (let row = 0; row < rows; row++) {
    let total: f32 = 0;
    for (let source = 0; source < sources; source++) {
      const share =
        source < contextWords
          ? closeness(model, start + row, first + source) * f32At(presence, first + source)
          : 1;
      setAt<f32>(mixture, row * pitch + source, share);
      total += share;
    }
    // `scores` holds the weights of the mean until `descend` needs it.
    for (let source = 0; source < sources; source++) {
      setAt<f32>(scores, row * pitch + source, total > 0 ? f32At(mixture, row * pitch + source) / total : 0);
    }
    for (let column = 0; column < rows; column++)
      setAt<f32>(weights, row * pitch + column, column == row ? f32At(presence, start + row) : 0);
    clear(addressAt(hidden, row), rowBytes);
    clear(addressAt(errors, row), rowBytes);
  }
  addWeightedRows(hidden, rows, scores, pitch * 4, 4, inputs, sources, rowBytes);
  descend(model, rows, chooseOutputs(model, rows, start, end, rows), errors);
  // As in word2vec, every source gets the whole error, not its share of the mean.
  const skipped = frozen ? contextWords : 0;
  addWeightedRows(
    element(inputs, skipped),
    sources - skipped,
    element(mixture, skipped),
    4,
    pitch * 4,
    errors,
    rows,
    rowBytes,
  );
}

function trainPassage(model: WordModel, corpus: Corpus, passage: i32): void {
  let length = 0;
  for (let at = i32At(corpus.starts, passage); at < i32At(corpus.starts, passage + 1); at++) {
    const word = i32At(corpus.tokens, at);
    const chance = f32At(model.keepChance, word);
    // Inference weighs a word by its chance instead of drawing, which leaves less noise in the vector.
    setAt<i32>(words, length, word);
    setAt<f32>(presence, length, frozen ? chance : 1);
    length += <i32>(frozen || randomUnit() < chance);
  }
  const blocks = (length + BLOCK_WORDS - 1) / BLOCK_WORDS;
  for (let block = 0; block < blocks; block++) {
    const start = (block * length) / blocks;
    const end = ((block + 1) * length) / blocks;
    if (model.averaged) trainAveraged(model, start, end, length);
    else trainSeparately(model, start, end, length);
  }
}

/** One round: lane l trains on the passages order[bounds[l] … bounds[l + 1]). */
export function trainWordVectors(
  from: i32,
  to: i32,
  model: WordModel,
  corpus: Corpus,
  order: usize,
  bounds: usize,
  learningRate: f32,
  seed: u32,
): void {
  reserve(model);
  frozen = false;
  rate = learningRate;
  for (lane = from; lane < to; lane++) {
    beginRound(model.table, lane);
    for (let at = i32At(bounds, lane); at < i32At(bounds, lane + 1); at++) {
      const passage = i32At(order, at);
      seedRandom(seed, passage);
      document = model.usesDocuments ? rowFor(model, 2 * model.words + i32At(corpus.documentOf, passage)) : 0;
      trainPassage(model, corpus, passage);
    }
  }
}

/**
 * Fits a vector to each document, with the words frozen. Every document starts from zero and meets the same
 * negatives, so its vector depends on its text alone, and the negatives stay in the cache.
 */
export function inferDocuments(
  from: i32,
  to: i32,
  model: WordModel,
  corpus: Corpus,
  firstPassages: usize,
  epochs: i32,
  learningRate: f32,
  seed: u32,
  vectors: usize,
): void {
  reserve(model);
  frozen = true;
  lane = 0;
  for (let index = from; index < to; index++) {
    document = vectors + index * model.table.rowBytes;
    for (let epoch = 0; epoch < epochs; epoch++) {
      rate = learningRate * (1 - <f32>epoch / <f32>epochs);
      seedRandom(seed, epoch);
      for (let passage = i32At(firstPassages, index); passage < i32At(firstPassages, index + 1); passage++) {
        trainPassage(model, corpus, passage);
      }
    }
  }
}
