/** A place in a workspace's memory: an array allocated there, or a byte offset. */
export type Address = number | ArrayBufferView;

/** The address of a kernel's struct of the given name. */
export type Struct<Name extends string> = number & { readonly struct: Name };

export function addressOf(value: Address | boolean): number {
  return typeof value === 'object' ? value.byteOffset : Number(value);
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}
