import {
  copyNamedRows,
  InputError,
  readVectorText,
  zeroVectors,
  type IdIndex,
  type Vectors,
} from '@newsloom/core';

/** A row for each numbered entity; zero for one that the files lack. */
export async function readEntityVectors(paths: string[], entityIndex: IdIndex): Promise<Vectors | undefined> {
  let table: Vectors | undefined;
  for (const path of paths) {
    const { names, vectors } = await readVectorText(path);
    table ??= zeroVectors(entityIndex.size, vectors.dimensions);
    if (vectors.dimensions !== table.dimensions) {
      throw new InputError(
        `${path}: expected ${table.dimensions} dimensions, as in ${paths[0]}, found ${vectors.dimensions}.`,
      );
    }
    copyNamedRows({ names, vectors }, entityIndex, table);
  }
  return table;
}
