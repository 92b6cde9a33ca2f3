import { Workspace } from '@newsloom/kernels';
import { MathBackendCPU } from '@tensorflow/tfjs-backend-cpu';
import { util, type backend_util, type DataType, type TensorInfo } from '@tensorflow/tfjs-core';
import { Walker } from './walker';

export type Values = Float32Array | Int32Array;

/** A tensor whose values lie in the workspace. */
export interface Allocated extends TensorInfo {
  values: Values;
}

export function isNumeric(dtype: DataType): boolean {
  return dtype === 'float32' || dtype === 'int32';
}

/**
 * The stock cpu backend, with float32 and int32 values held in shared WebAssembly memory.
 * Values are copied on the way in and out, so no tensor aliases another, whatever an inherited kernel returns.
 */
export class SimdBackend extends MathBackendCPU {
  readonly workspace: Workspace = new Workspace();
  readonly walker: Walker = new Walker(this.workspace);
  /** Fills freed memory with NaN, so that a use after free shows. For tests. */
  poisonsFreedMemory: boolean = false;
  /** Called for each op that falls to a stock kernel, which can be 100 times slower. */
  onStockKernel?: (name: string, inputs: TensorInfo[]) => void;
  private readonly owned: WeakMap<object, Values> = new WeakMap();

  /** A tensor with any content. */
  allocate(shape: number[], dtype: DataType, dataId: object = {}, refCount: number = 1): Allocated {
    const length = util.sizeFromShape(shape);
    const values: Values =
      dtype === 'int32'
        ? this.workspace.uninitialised(Int32Array, length)
        : this.workspace.uninitialised(Float32Array, length);
    this.owned.set(dataId, values);
    this.data.set(dataId, { values, dtype, refCount });
    return { dataId, shape, dtype, values };
  }

  valuesOf({ dataId }: TensorInfo): Values {
    return this.data.get(dataId).values as Values;
  }

  /** A stock cast that loses nothing only relabels its input's values, which our kernels would misread. */
  adopt(result: TensorInfo | TensorInfo[]): TensorInfo | TensorInfo[] {
    if (
      Array.isArray(result) ||
      !isNumeric(result.dtype) ||
      this.data.get(result.dataId).dtype === result.dtype
    )
      return result;
    const converted = this.makeTensorInfo(result.shape, result.dtype, this.valuesOf(result));
    this.disposeData(result.dataId);
    return converted;
  }

  override write(values: backend_util.BackendValues, shape: number[], dtype: DataType): object {
    const dataId = {};
    this.move(dataId, values, shape, dtype, 1);
    return dataId;
  }

  override move(
    dataId: object,
    values: backend_util.BackendValues,
    shape: number[],
    dtype: DataType,
    refCount: number,
  ): void {
    if (!isNumeric(dtype) || !values) return super.move(dataId, values, shape, dtype, refCount);
    this.allocate([values.length], dtype, dataId, refCount).values.set(values as Values);
  }

  override readSync(dataId: object): backend_util.BackendValues {
    return this.owned.get(dataId)?.slice() ?? super.readSync(dataId);
  }

  override disposeData(dataId: object, force: boolean = false): boolean {
    const isGone = super.disposeData(dataId, force);
    const values = this.owned.get(dataId);
    if (isGone && values) {
      if (this.poisonsFreedMemory) values.fill(values instanceof Int32Array ? -(2 ** 31) : NaN);
      this.owned.delete(dataId);
      this.workspace.free(values);
    }
    return isGone;
  }
}
