import { InputError } from '@newsloom/core';
import { roundUp } from './address';

const PAGE_BYTES = 2 ** 16;
const MAX_PAGES = 2 ** 16;
const GROWTH_PAGES = 256;
/** A cache line. Kernels may also read, but not write, one vector past an allocation. */
const ALIGNMENT = 64;

/** Refuses a job before it starts. `bytes` is what it cannot do without, and `setting` what decides most of that. */
export function checkFits(job: string, bytes: number, setting: string): void {
  if (bytes > MAX_PAGES * PAGE_BYTES)
    throw new InputError(
      `${job} needs at least ${(bytes / 2 ** 30).toFixed(1)} GB, and WebAssembly holds 4 GB. Lower ${setting}.`,
    );
}

/** V8 reserves a shared memory's whole address space at once, and makes do with less where it gets less. */
function reserving<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    throw new InputError(
      'WebAssembly could not reserve memory. It needs about 10 GB of address space for each job, little of which is used. Lift any limit on virtual memory (ulimit -v), and limit real memory with a cgroup instead.',
      { cause },
    );
  }
}

/** A first-fit allocator that joins neighbouring gaps, on one shared WebAssembly memory. */
export class Heap {
  readonly memory: WebAssembly.Memory = reserving(
    () => new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true }),
  );
  /** Memory from here up has never been handed out, so it is still zero. The first page holds the kernels' constants. */
  untouched: number = PAGE_BYTES;
  bytesInUse: number = 0;
  private readonly sizes: Map<number, number> = new Map();
  private readonly gaps: { start: number; end: number }[] = [
    { start: PAGE_BYTES, end: MAX_PAGES * PAGE_BYTES - ALIGNMENT },
  ];

  allocate(bytes: number): number {
    const size = roundUp(Math.max(1, bytes), ALIGNMENT);
    const index = this.gaps.findIndex(({ start, end }) => end - start >= size);
    if (index < 0) {
      const needed = ((this.bytesInUse + size) / 2 ** 30).toFixed(1);
      throw new InputError(
        `This job needs at least ${needed} GB, and WebAssembly holds 4 GB. Use fewer dimensions or rows.`,
      );
    }
    const gap = this.gaps[index];
    const address = gap.start;
    gap.start += size;
    if (gap.start === gap.end) this.gaps.splice(index, 1);
    this.sizes.set(address, size);
    this.bytesInUse += size;
    if (address + size > this.untouched) {
      this.untouched = address + size;
      const pages = this.memory.buffer.byteLength / PAGE_BYTES;
      const missing = Math.ceil((this.untouched + ALIGNMENT) / PAGE_BYTES) - pages;
      if (missing > 0)
        reserving(() => this.memory.grow(Math.min(MAX_PAGES - pages, Math.max(missing, GROWTH_PAGES))));
    }
    return address;
  }

  free(address: number): void {
    const size = this.sizes.get(address);
    if (size === undefined) throw new Error(`Address ${address} is not allocated.`);
    this.sizes.delete(address);
    this.bytesInUse -= size;
    const freed = { start: address, end: address + size };
    let index = this.gaps.findIndex(({ start }) => start > address);
    if (index < 0) index = this.gaps.length;
    if (this.gaps[index]?.start === freed.end) freed.end = this.gaps.splice(index, 1)[0].end;
    if (this.gaps[index - 1]?.end === freed.start) this.gaps[index - 1].end = freed.end;
    else this.gaps.splice(index, 0, freed);
  }
}
