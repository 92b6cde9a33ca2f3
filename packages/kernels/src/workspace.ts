import { availableParallelism } from 'node:os';
import {
  yieldToEventLoop,
  checkInteger,
  rowOf,
  zeroVectors,
  type Controls,
  type Stage,
  type Vectors,
} from '@newsloom/core';
import { addressOf, roundUp, type Address, type Struct } from './address';
import { STRUCT_LAYOUTS, type KernelArguments, type StructFields } from './generated/kernels';
import { Heap } from './heap';
import { Pool } from './pool';

export const MAX_THREADS = 256;
const SLICE_MILLISECONDS = 25;

export function threadCount(threads: number | undefined): number {
  return checkInteger('threads', threads ?? Math.min(MAX_THREADS, availableParallelism()), 1, MAX_THREADS);
}

type ArrayType<Values> = new (buffer: ArrayBuffer, byteOffset: number, length: number) => Values;

/** Rows in a workspace, each padded with zeros to `stride` floats. */
export interface PaddedRows {
  rows: number;
  dimensions: number;
  stride: number;
  data: Float32Array;
}

/** The work items [0, count), handed to threads `grain` at a time. */
export interface Work {
  count: number;
  grain: number;
  /** One thread does everything, in order. */
  serial?: boolean;
}

/** Shared memory, and threads that run kernels on it. Garbage collection frees both. */
export class Workspace {
  readonly heap: Heap = new Heap();
  private pool: Pool;
  private scratch: number = 0;
  private scratchBytes: number = 0;

  constructor(threads?: number) {
    this.pool = new Pool(this.heap.memory, threadCount(threads));
    this.reserveScratch(2 ** 16);
  }

  get threads(): number {
    return this.pool.threads;
  }

  set threads(threads: number) {
    if (threads === this.threads) return;
    const { scratchBytes } = this;
    this.pool = new Pool(this.heap.memory, threadCount(threads));
    this.scratchBytes = 0;
    this.reserveScratch(scratchBytes);
  }

  /** An array that may hold anything. It stays valid when the memory grows. */
  uninitialised<Values>(Type: ArrayType<Values> & { BYTES_PER_ELEMENT: number }, length: number): Values {
    const address = this.heap.allocate(length * Type.BYTES_PER_ELEMENT);
    return new Type(this.heap.memory.buffer, address, length);
  }

  /** That many zeros, or a copy of the values. */
  floats(content: number | ArrayLike<number>): Float32Array {
    return this.filled(Float32Array, content);
  }

  ints(content: number | ArrayLike<number>): Int32Array {
    return this.filled(Int32Array, content);
  }

  /** Zero rows, or a copy of the vectors, padded to a multiple of `multiple` floats. */
  paddedRows(vectors: Vectors | Omit<Vectors, 'data'>, multiple: number): PaddedRows {
    const { rows, dimensions } = vectors;
    const stride = roundUp(dimensions, multiple);
    const data = this.floats(rows * stride);
    if ('data' in vectors) for (let row = 0; row < rows; row++) data.set(rowOf(vectors, row), row * stride);
    return { rows, dimensions, stride, data };
  }

  struct<Name extends keyof StructFields>(name: Name, fields: StructFields[Name]): Struct<Name> {
    const words = this.ints(STRUCT_LAYOUTS[name].length);
    STRUCT_LAYOUTS[name].forEach(([field, isFloat], index) => {
      const value = addressOf((fields as Record<string, Address>)[field]);
      if (isFloat) new Float32Array(words.buffer, words.byteOffset + 4 * index, 1)[0] = value;
      else words[index] = value;
    });
    return words.byteOffset as Struct<Name>;
  }

  free(...allocations: Address[]): void {
    for (const allocation of allocations) this.heap.free(addressOf(allocation));
  }

  /** Makes sure that each thread has this much working memory, and a little more for alignment. */
  reserveScratch(bytes: number): void {
    const needed = roundUp(bytes + 2 ** 13, 64);
    if (needed <= this.scratchBytes) return;
    const previous = this.scratch;
    this.scratch = this.heap.allocate(needed * this.threads);
    this.scratchBytes = needed;
    if (previous) this.heap.free(previous);
  }

  run<Name extends keyof KernelArguments>(kernel: Name, work: Work, ...values: KernelArguments[Name]): void {
    this.runRange(kernel, 0, work.count, work.serial ? Math.max(1, work.count) : work.grain, values);
  }

  /** Like `run`, in slices of a few milliseconds, between which the event loop runs and the stage advances. */
  async runPaced<Name extends keyof KernelArguments>(
    pace: Stage | Controls,
    kernel: Name,
    { count, grain, serial }: Work,
    ...values: KernelArguments[Name]
  ): Promise<void> {
    let chunks = 2 * this.threads;
    for (let from = 0; from < count;) {
      const to = Math.min(count, from + chunks * grain);
      const began = performance.now();
      this.runRange(kernel, from, to, serial ? to - from : grain, values);
      const speedUp = Math.min(4, SLICE_MILLISECONDS / (performance.now() - began));
      chunks = roundUp(Math.max(1, chunks * speedUp), this.threads);
      await ('advance' in pace ? pace.advance(to - from) : yieldToEventLoop(pace));
      from = to;
    }
  }

  private runRange(
    kernel: string,
    from: number,
    to: number,
    grain: number,
    values: (Address | boolean)[],
  ): void {
    const { scratch, scratchBytes } = this;
    this.pool.run({ kernel, from, to, grain, scratch, scratchBytes, values: values.map(addressOf) });
  }

  private filled<Values extends Float32Array | Int32Array>(
    Type: ArrayType<Values> & { BYTES_PER_ELEMENT: number },
    content: number | ArrayLike<number>,
  ): Values {
    const { untouched } = this.heap;
    const values = this.uninitialised(Type, typeof content === 'number' ? content : content.length);
    if (typeof content !== 'number') values.set(content);
    else if (values.byteOffset < untouched) values.fill(0);
    return values;
  }
}

/** Copies padded rows out of their workspace. */
export function unpad({ rows, dimensions, stride, data }: PaddedRows): Vectors {
  const vectors = zeroVectors(rows, dimensions);
  for (let row = 0; row < rows; row++)
    vectors.data.set(data.subarray(row * stride, row * stride + dimensions), row * dimensions);
  return vectors;
}
