/** A sparse vector. */
export interface Terms {
  nodes: ArrayLike<number> & Iterable<number>;
  weights: ArrayLike<number>;
}

/** A sparse vector that is quick to add to, to read and to clear. */
export class SparseAccumulator {
  /** The nodes that have a value, in insertion order. */
  nodes: number[] = [];
  readonly values: Float64Array;
  private readonly isSet: Uint8Array;

  constructor(size: number) {
    [this.values, this.isSet] = [new Float64Array(size), new Uint8Array(size)];
  }

  has(node: number): boolean {
    return this.isSet[node] === 1;
  }

  set(node: number, value: number): void {
    if (this.isSet[node] === 0) this.nodes.push(node);
    this.isSet[node] = 1;
    this.values[node] = value;
  }

  add(node: number, value: number): void {
    this.set(node, this.values[node] + value);
  }

  addTerms({ nodes, weights }: Terms, factor: number = 1): void {
    for (let index = 0; index < nodes.length; index++) this.add(nodes[index], factor * weights[index]);
  }

  clear(): this {
    for (const node of this.nodes) this.values[node] = this.isSet[node] = 0;
    this.nodes = [];
    return this;
  }

  length(): number {
    return Math.sqrt(this.nodes.reduce((sum, node) => sum + this.values[node] ** 2, 0));
  }

  toTerms(): Terms {
    return { nodes: this.nodes.slice(), weights: this.nodes.map((node) => this.values[node]) };
  }
}
