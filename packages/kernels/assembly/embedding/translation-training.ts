import { addressAt, element, f32At, i32At, scratch, setAt } from '../base/memory';
import { randomBelow, randomBits, seedRandom } from '../base/random';
import { addScaled, clear, combine, dot, normalise, scale } from '../base/vector';
import { beginRound, LaneTable, readRow, writeRow } from './lanes';
import {
  Distance,
  distanceBetween,
  project,
  Projection,
  relationRow,
  relationSign,
  TranslationModel,
  unproject,
} from './translation';
import { Loss, marginLoss, selfAdversarialLoss, softmaxLoss } from './translation-loss';

@unmanaged
export class TranslationTraining {
  model: TranslationModel;
  /** [head, relation, tail] for each triple. */
  triples: usize;
  loss: i32;
  margin: f32;
  sharpness: f32;
  negatives: i32;
  /** How many triples share one draw of negatives. */
  groupSize: i32;
  adagrad: i32;
  unitEntities: i32;
  weightDecay: f32;
  /** For each lane, the sum of its losses, as f64. */
  losses: usize;
}

/** A candidate with a smaller slope is not worth its gradient. */
const MIN_SLOPE: f32 = 1e-4;
/** Rows of this many triples are requested together, so that their cache misses overlap. */
const LOOK_AHEAD: i32 = 32;

// This thread's working memory. Gradients are zero between uses.
let query: usize, buffer: usize, queryGradient: usize, projectedGradient: usize;
let anchorGradient: usize, relationGradient: usize, candidateGradients: usize;
let candidateRows: usize, distances: usize, slopes: usize, touched: usize, requested: usize;
let lane: i32, rate: f32;

function zeroed(bytes: usize): usize {
  const address = scratch(bytes);
  clear(address, bytes);
  return address;
}

function reserve(job: TranslationTraining): void {
  const model = job.model;
  const listBytes = <usize>(job.negatives + 8) * 4;
  query = scratch(model.vectorBytes);
  buffer = scratch(model.vectorBytes);
  queryGradient = zeroed(model.vectorBytes);
  projectedGradient = zeroed(model.vectorBytes);
  anchorGradient = zeroed(model.entities.parameterBytes);
  relationGradient = zeroed(model.relations.parameterBytes);
  candidateGradients = zeroed((job.negatives + 1) * model.entities.parameterBytes);
  candidateRows = scratch(listBytes);
  distances = scratch(listBytes);
  slopes = scratch(listBytes);
  touched = zeroed(listBytes);
  requested = scratch(12 * LOOK_AHEAD);
}

/** One step of SGD, or of Adagrad with one accumulator a row. Clears the gradient. */
// @inline
function descend(job: TranslationTraining, table: LaneTable, index: i32, gradient: usize): usize {
  const row = writeRow(table, lane, index);
  const bytes = table.parameterBytes;
  let step = rate;
  if (job.adagrad) {
    const squares = load<f32>(row + bytes) + dot(gradient, gradient, bytes) / <f32>job.model.dimensions;
    store<f32>(row + bytes, squares);
    step /= sqrt<f32>(squares) + 1e-8;
  }
  addScaled(row, -step, gradient, bytes);
  if (job.weightDecay > 0) scale(row, 1 / (1 + step * job.weightDecay), job.model.vectorBytes);
  clear(gradient, bytes);
  return row;
}

function updateEntity(job: TranslationTraining, entity: i32, gradient: usize): void {
  const row = descend(job, job.model.entities, entity, gradient);
  if (job.unitEntities) normalise(row, job.model.vectorBytes);
}

/** Adds slope · ∂distance/∂query to the query's gradient, and its negative to the candidate's. */
// @inline
function spreadSlope(
  model: TranslationModel,
  slope: f32,
  distance: f32,
  candidate: usize,
  gradient: usize,
): void {
  const kind = model.distance;
  const factor = f32x4.splat(
    kind == Distance.L1 ? slope : kind == Distance.L2 ? slope / (distance + 1e-12) : 2 * slope,
  );
  const signBit = f32x4.splat(-0.0);
  const from = query;
  const total = queryGradient;
  for (let at: usize = 0, bytes = model.vectorBytes; at < bytes; at += 16) {
    const gap = f32x4.sub(v128.load(from + at), v128.load(candidate + at));
    // The padding's gap is 0, whose sign must count as 0.
    const change =
      kind == Distance.L1
        ? v128.and(v128.xor(factor, v128.and(gap, signBit)), f32x4.ne(gap, signBit))
        : f32x4.mul(factor, gap);
    v128.store(total + at, f32x4.add(v128.load(total + at), change));
    v128.store(gradient + at, f32x4.sub(v128.load(gradient + at), change));
  }
}

function trainTriple(job: TranslationTraining, triple: usize, predictsHead: bool, negatives: usize): f32 {
  const model = job.model;
  const bytes = model.vectorBytes;
  const projects = model.projection != Projection.TransE;
  const anchorIndex = i32At(triple, predictsHead ? 2 : 0);
  const targetIndex = i32At(triple, predictsHead ? 0 : 2);
  const relationIndex = relationRow(model, i32At(triple, 1), predictsHead);
  const anchor = readRow(model.entities, lane, anchorIndex);
  const relation = readRow(model.relations, lane, relationIndex);
  const sign = relationSign(model, predictsHead);

  combine(query, project(model, anchor, relation, buffer), sign, relation, bytes);
  for (let candidate = 0; candidate <= job.negatives; candidate++) {
    const entity = candidate ? i32At(negatives, candidate - 1) : targetIndex;
    const row = readRow(model.entities, lane, entity);
    setAt<usize>(candidateRows, candidate, row);
    const distance = distanceBetween(model.distance, query, project(model, row, relation, buffer), bytes);
    // The true entity, drawn by chance, is no negative.
    setAt<f32>(distances, candidate, candidate && entity == targetIndex ? 1e9 : distance);
  }

  let loss: f32;
  if (job.loss == Loss.Margin) loss = marginLoss(distances, job.negatives, job.margin, slopes);
  else if (job.loss == Loss.Softmax) loss = softmaxLoss(distances, job.negatives, job.sharpness, slopes);
  else loss = selfAdversarialLoss(distances, job.negatives, job.margin, job.sharpness, slopes);
  if (loss == 0) return 0;

  for (let candidate = 0; candidate <= job.negatives; candidate++) {
    const slope = f32At(slopes, candidate);
    if (abs(slope) < MIN_SLOPE) continue;
    const row = addressAt(candidateRows, candidate);
    const gradient = candidateGradients + candidate * model.entities.parameterBytes;
    setAt<i32>(touched, candidate, 1);
    spreadSlope(
      model,
      slope,
      f32At(distances, candidate),
      project(model, row, relation, buffer),
      projects ? projectedGradient : gradient,
    );
    if (projects) {
      unproject(model, row, relation, projectedGradient, gradient, relationGradient);
      clear(projectedGradient, bytes);
    }
  }
  addScaled(relationGradient, sign, queryGradient, bytes);
  if (projects) {
    unproject(model, anchor, relation, queryGradient, anchorGradient, relationGradient);
    clear(queryGradient, bytes);
  }
  updateEntity(job, anchorIndex, projects ? anchorGradient : queryGradient);
  updateEntity(job, targetIndex, candidateGradients);
  const updated = descend(job, model.relations, relationIndex, relationGradient);
  if (model.projection == Projection.TransH) normalise(updated + bytes, bytes);
  if (model.projection == Projection.TransR) {
    // A matrix may not outgrow the identity: stretching the space would meet any margin without learning.
    const matrixBytes = model.dimensions * bytes;
    const excess = dot(updated + bytes, updated + bytes, matrixBytes) / <f32>model.dimensions;
    if (excess > 1) scale(updated + bytes, 1 / sqrt<f32>(excess), matrixBytes);
  }
  return loss;
}

/** WebAssembly has no prefetch, so this reads one word of each cache line, in loops tight enough that many misses overlap. */
function requestRows(job: TranslationTraining, triples: usize, negatives: usize, count: i32): void {
  const entities = job.model.entities;
  const rows = requested;
  for (let triple = 0; triple < count; triple++) {
    setAt<usize>(rows, 3 * triple, readRow(entities, lane, i32At(triples, 3 * triple)));
    setAt<usize>(rows, 3 * triple + 1, readRow(entities, lane, i32At(triples, 3 * triple + 2)));
    setAt<usize>(rows, 3 * triple + 2, readRow(entities, lane, i32At(negatives, triple * job.negatives)));
  }
  let sum = 0;
  for (let at: usize = 0; at < entities.rowBytes; at += 64) {
    for (let next = rows, end = element(rows, 3 * count); next < end; next += 12) {
      sum +=
        load<i32>(load<usize>(next) + at) +
        load<i32>(load<usize>(next, 4) + at) +
        load<i32>(load<usize>(next, 8) + at);
    }
  }
  store<i32>(buffer, sum);
}

function shuffleTriples(triples: usize, count: i32): void {
  for (let last = count - 1; last > 0; last--) {
    const other = randomBelow(last + 1);
    for (let part = 0; part < 3; part++) {
      const kept = i32At(triples, last * 3 + part);
      setAt<i32>(triples, last * 3 + part, i32At(triples, other * 3 + part));
      setAt<i32>(triples, other * 3 + part, kept);
    }
  }
}

function trainChunk(job: TranslationTraining, triples: usize, count: i32, negatives: usize): f64 {
  const entities = job.model.entities;
  const groupSize = job.groupSize;
  const groups = (count + groupSize - 1) / groupSize;
  shuffleTriples(triples, count);
  for (let draw = 0; draw < groups * job.negatives; draw++)
    setAt<i32>(negatives, draw, randomBelow(entities.rows));
  let loss: f64 = 0;
  for (let group = 0; group < groups; group++) {
    if (groupSize == 1 && group % LOOK_AHEAD == 0) {
      requestRows(
        job,
        element(triples, 3 * group),
        element(negatives, group * job.negatives),
        min(LOOK_AHEAD, count - group),
      );
    }
    const drawn = element(negatives, group * job.negatives);
    for (let triple = group * groupSize; triple < min(count, (group + 1) * groupSize); triple++) {
      loss += trainTriple(job, element(triples, triple * 3), <bool>(randomBits() & 1), drawn);
    }
    for (let candidate = 1; candidate <= job.negatives; candidate++) {
      if (!i32At(touched, candidate)) continue;
      updateEntity(
        job,
        i32At(drawn, candidate - 1),
        candidateGradients + candidate * entities.parameterBytes,
      );
      setAt<i32>(touched, candidate, 0);
    }
  }
  return loss;
}

/** One round: lane l trains on the triples [chunks[2l], chunks[2l + 1]), each against its head or its tail. */
export function trainTranslations(
  from: i32,
  to: i32,
  job: TranslationTraining,
  chunks: usize,
  learningRate: f32,
  seed: u32,
): void {
  reserve(job);
  const negatives = scratch(0);
  rate = learningRate;
  for (lane = from; lane < to; lane++) {
    beginRound(job.model.entities, lane);
    beginRound(job.model.relations, lane);
    const first = i32At(chunks, 2 * lane);
    seedRandom(seed, first);
    const loss = trainChunk(
      job,
      element(job.triples, first * 3),
      i32At(chunks, 2 * lane + 1) - first,
      negatives,
    );
    setAt<f64>(job.losses, lane, load<f64>(job.losses + lane * 8) + loss);
  }
}
