import {
  copyNamedRows,
  IdIndex,
  InputError,
  quote,
  readVectorText,
  zeroVectors,
  type Vectors,
} from '@newsloom/core';

/** A row for each id; zero for one that the file lacks. */
export async function vectorsFromFile(path: string, ids: readonly string[], what: string): Promise<Vectors> {
  const { names, vectors } = await readVectorText(path);
  const table = zeroVectors(ids.length, vectors.dimensions);
  if (copyNamedRows({ names, vectors }, new IdIndex(ids), table) === 0)
    throw new InputError(
      `${path}: expected lines that start with ${what} id, such as ${quote(ids[0] ?? '')}, found ${quote(names[0])}.`,
    );
  return table;
}
