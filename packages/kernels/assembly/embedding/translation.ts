// The TransE family: a triple is likely when project(head) + relation is near project(tail).

import { element, f32At, i32At, scratch, setAt } from '../base/memory';
import { madd, sumLanes } from '../base/simd';
import { addScaled, clear, combine, dot } from '../base/vector';
import { LaneTable, readRow } from './lanes';

export enum Projection {
  TransE,
  TransH,
  TransR,
  TransD,
}

export enum Distance {
  L1,
  L2,
  SquaredL2,
}

/**
 * A row is its vector, then what the projection needs: TransH's normal or TransR's matrix for a relation,
 * and TransD's projection vector for both entities and relations.
 */
@unmanaged
export class TranslationModel {
  entities: LaneTable;
  relations: LaneTable;
  dimensions: i32;
  vectorBytes: usize;
  projection: i32;
  distance: i32;
  /** Where heads are predicted by relations of their own, the row of the first of those; else 0. */
  firstInverse: i32;
}

/** The entity as the relation sees it: in `buffer`, or the row itself where nothing changes. */
// @inline
export function project(model: TranslationModel, entity: usize, relation: usize, buffer: usize): usize {
  if (model.projection == Projection.TransE) return entity;
  projectInto(model, entity, relation, buffer);
  return buffer;
}

function projectInto(model: TranslationModel, entity: usize, relation: usize, buffer: usize): void {
  const bytes = model.vectorBytes;
  const extra = relation + bytes;
  if (model.projection == Projection.TransR) {
    // M·e
    clear(buffer, bytes);
    for (let row = 0; row < model.dimensions; row++)
      setAt<f32>(buffer, row, dot(extra + row * bytes, entity, bytes));
  } else {
    // TransH: e − (w·e)·w. TransD: e + (eₚ·e)·rₚ.
    const amount =
      model.projection == Projection.TransH ? -dot(extra, entity, bytes) : dot(entity + bytes, entity, bytes);
    combine(buffer, entity, amount, extra, bytes);
  }
}

/** Carries the gradient of a projected entity back to the entity's row and the relation's. */
export function unproject(
  model: TranslationModel,
  entity: usize,
  relation: usize,
  gradient: usize,
  entityGradient: usize,
  relationGradient: usize,
): void {
  const bytes = model.vectorBytes;
  const extra = relation + bytes;
  const extraGradient = relationGradient + bytes;
  if (model.projection == Projection.TransR) {
    for (let row = 0; row < model.dimensions; row++) {
      addScaled(entityGradient, f32At(gradient, row), extra + row * bytes, bytes);
      addScaled(extraGradient + row * bytes, f32At(gradient, row), entity, bytes);
    }
    return;
  }
  const along = dot(extra, gradient, bytes);
  addScaled(entityGradient, 1, gradient, bytes);
  if (model.projection == Projection.TransH) {
    addScaled(entityGradient, -along, extra, bytes);
    addScaled(extraGradient, -along, entity, bytes);
    addScaled(extraGradient, -dot(extra, entity, bytes), gradient, bytes);
  } else {
    addScaled(entityGradient, along, entity + bytes, bytes);
    addScaled(entityGradient + bytes, along, entity, bytes);
    addScaled(extraGradient, dot(entity + bytes, entity, bytes), gradient, bytes);
  }
}

// @inline
export function distanceBetween(kind: Distance, a: usize, b: usize, bytes: usize): f32 {
  let low = f32x4.splat(0);
  let high = low;
  for (let at: usize = 0; at < bytes; at += 32) {
    const lowGap = f32x4.sub(v128.load(a + at), v128.load(b + at));
    const highGap = f32x4.sub(v128.load(a + at, 16), v128.load(b + at, 16));
    low = kind == Distance.L1 ? f32x4.add(low, f32x4.abs(lowGap)) : madd(lowGap, lowGap, low);
    high = kind == Distance.L1 ? f32x4.add(high, f32x4.abs(highGap)) : madd(highGap, highGap, high);
  }
  const sum = sumLanes(f32x4.add(low, high));
  return kind == Distance.L2 ? sqrt<f32>(sum) : sum;
}

/** The row of the relation that predicts this side. */
// @inline
export function relationRow(model: TranslationModel, relation: i32, predictsHead: bool): i32 {
  return predictsHead ? relation + model.firstInverse : relation;
}

/** A tail is near h + r. A head is near t − r, or near t + r⁻¹ where relations have inverses. */
// @inline
export function relationSign(model: TranslationModel, predictsHead: bool): f32 {
  return predictsHead && !model.firstInverse ? -1 : 1;
}

/** distances[q][e] for every entity e in the range, and `count` anchors that share a relation and a side. */
export function scoreEntities(
  from: i32,
  to: i32,
  model: TranslationModel,
  anchors: usize,
  count: i32,
  relationIndex: i32,
  predictsHead: bool,
  distances: usize,
): void {
  const bytes = model.vectorBytes;
  const buffer = scratch(bytes);
  const queries = scratch(count * bytes);
  const relation = readRow(model.relations, 0, relationRow(model, relationIndex, predictsHead));
  for (let query = 0; query < count; query++) {
    const anchor = project(model, readRow(model.entities, 0, i32At(anchors, query)), relation, buffer);
    combine(queries + query * bytes, anchor, relationSign(model, predictsHead), relation, bytes);
  }
  for (let entity = from; entity < to; entity++) {
    const candidate = project(model, readRow(model.entities, 0, entity), relation, buffer);
    for (let query = 0; query < count; query++) {
      store<f32>(
        element(distances, query * model.entities.rows + entity),
        distanceBetween(model.distance, queries + query * bytes, candidate, bytes),
      );
    }
  }
}
