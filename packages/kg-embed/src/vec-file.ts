import { packedFor, readVectorText, vectorLines, writeAtomically, type NamedVectors } from '@newsloom/core';

/** Reads MIND's `.vec` format: a name and its values on each line, separated by tabs. */
export function readVec(path: string): Promise<NamedVectors> {
  return readVectorText(path);
}

export function writeVec(path: string, vectors: NamedVectors): Promise<void> {
  return writeAtomically(path, packedFor(path, vectorLines(vectors, '\t')));
}
