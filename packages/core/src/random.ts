/** Scrambles 32 bits, so that near inputs give unrelated outputs. */
function scramble(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  value = Math.imul(value ^ (value >>> 15), 0x735a2d97);
  return (value ^ (value >>> 15)) >>> 0;
}

/** One seed from several whole numbers, for streams that must not depend on each other. */
export function mixSeeds(...parts: number[]): number {
  return parts.reduce((mixed, part) => scramble(mixed + scramble(part + 0x9e3779b9)), 0);
}

/** A seeded SplitMix32 generator. */
export class Random {
  private state: number;

  constructor(...seeds: number[]) {
    this.state = mixSeeds(...seeds) | 0;
  }

  /** Uniform in [0, 1). */
  next(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    return scramble(this.state) / 2 ** 32;
  }

  /** A whole number in [0, limit). */
  below(limit: number): number {
    return Math.floor(this.next() * limit);
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.below(items.length)];
  }

  /** Shuffles in place. */
  shuffle<Items extends { length: number; [index: number]: unknown }>(items: Items): Items {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      const kept = items[last];
      items[last] = items[other];
      items[other] = kept;
    }
    return items;
  }

  /** Fills with values uniform in (-limit, limit). */
  fillUniform(values: Float32Array, limit: number): Float32Array {
    for (let index = 0; index < values.length; index++) values[index] = (2 * this.next() - 1) * limit;
    return values;
  }
}
