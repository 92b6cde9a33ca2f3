import type { Address, Binary, Struct, Workspace } from '@newsloom/kernels';

/** Fewer elements than this are not worth handing to another thread. */
export const ELEMENTS_PER_CHUNK = 2 ** 15;
/** Axes of length 1 are dropped, so 32 axes cover any tensor that fits. */
const MAX_RANK = 32;

/** Row-major strides, in elements. */
export function stridesOf(shape: number[]): number[] {
  const strides = shape.map(() => 1);
  for (let axis = shape.length - 2; axis >= 0; axis--) strides[axis] = strides[axis + 1] * shape[axis + 1];
  return strides;
}

/** Runs the kernels that lay two arrays over one shape. */
export class Walker {
  private readonly shape: Int32Array;
  private readonly firstStrides: Int32Array;
  private readonly secondStrides: Int32Array;
  private readonly walksByRank: Struct<'Walk'>[] = [];

  constructor(private readonly workspace: Workspace) {
    [this.shape, this.firstStrides, this.secondStrides] = [0, 1, 2].map(() => workspace.ints(MAX_RANK));
  }

  copy(
    shape: number[],
    source: Address,
    sourceStrides: number[],
    target: Address,
    targetStrides: number[] = stridesOf(shape),
  ): void {
    const { count, walk } = this.describe(shape, sourceStrides, targetStrides);
    this.workspace.run('copyStrided', { count, grain: ELEMENTS_PER_CHUNK }, walk, source, target);
  }

  combine(
    operation: Binary,
    shape: number[],
    left: Address,
    leftStrides: number[],
    right: Address,
    rightStrides: number[],
    target: Address,
  ): void {
    const { count, walk } = this.describe(shape, leftStrides, rightStrides);
    this.workspace.run('binary', { count, grain: ELEMENTS_PER_CHUNK }, operation, walk, left, right, target);
  }

  /** Joins neighbouring axes wherever both arrays allow, which makes the inner runs long. */
  private describe(
    sizes: number[],
    first: number[],
    second: number[],
  ): { count: number; walk: Struct<'Walk'> } {
    const { shape, firstStrides, secondStrides } = this;
    [shape[0], firstStrides[0], secondStrides[0]] = [1, 0, 0];
    let rank = 0;
    let count = 1;
    sizes.forEach((size, axis) => {
      count *= size;
      if (size <= 1) return;
      const joins =
        rank > 0 &&
        firstStrides[rank - 1] === size * first[axis] &&
        secondStrides[rank - 1] === size * second[axis];
      if (joins) shape[rank - 1] *= size;
      else shape[rank++] = size;
      firstStrides[rank - 1] = first[axis];
      secondStrides[rank - 1] = second[axis];
    });
    rank = Math.max(1, rank);
    this.walksByRank[rank] ??= this.workspace.struct('Walk', { rank, shape, firstStrides, secondStrides });
    return { count, walk: this.walksByRank[rank] };
  }
}
