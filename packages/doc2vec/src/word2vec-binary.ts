import {
  checkWritableName,
  InputError,
  MAX_LINE_LENGTH,
  readChunks,
  rowOf,
  zeroVectors,
  type NamedVectors,
} from '@newsloom/core';

// The format: a line with the counts of words and dimensions; then each word, a space, and its little-endian floats.

export function* binaryPieces({ names, vectors }: NamedVectors): Generator<Uint8Array> {
  let pieces: Uint8Array[] = [Buffer.from(`${vectors.rows} ${vectors.dimensions}\n`)];
  for (let row = 0; row < vectors.rows; row++) {
    const { buffer, byteOffset, byteLength } = rowOf(vectors, row);
    pieces.push(
      Buffer.from(`${checkWritableName(names[row], ' ')} `),
      Buffer.from(buffer, byteOffset, byteLength),
      Buffer.from('\n'),
    );
    if (pieces.length > 1000) {
      yield Buffer.concat(pieces);
      pieces = [];
    }
  }
  yield Buffer.concat(pieces);
}

export async function readBinary(path: string): Promise<NamedVectors> {
  const names: string[] = [];
  const rows: Float32Array[] = [];
  let shape: { rows: number; dimensions: number } | undefined;
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of readChunks(path)) {
    rest = Buffer.concat([rest, chunk]);
    if (!shape) {
      const header = /^(\d+) ([1-9]\d*)\r?\n/.exec(rest.toString('latin1', 0, 64));
      if (!header) break;
      shape = { rows: Number(header[1]), dimensions: Number(header[2]) };
      rest = rest.subarray(header[0].length);
    }
    const bytes = 4 * shape.dimensions;
    for (
      let space = rest.indexOf(' ');
      space >= 0 && space + bytes < rest.length;
      space = rest.indexOf(' ')
    ) {
      // Some writers end each vector with a line break, and some do not.
      names.push(rest.toString('utf8', 0, space).replace(/^\n/, ''));
      rows.push(new Float32Array(Uint8Array.from(rest.subarray(space + 1, space + 1 + bytes)).buffer));
      rest = rest.subarray(space + 1 + bytes);
    }
    if (rest.length > MAX_LINE_LENGTH) break;
  }
  if (!shape)
    throw InputError.at(path, 1, "expected word2vec's first line: the counts of words and dimensions.");
  if (names.length !== shape.rows || rest.toString().trim() !== '') {
    throw new InputError(
      `${path}: expected ${shape.rows} binary vectors, found ${names.length}. The file is cut short, or is not word2vec's binary format.`,
    );
  }
  const vectors = zeroVectors(rows.length, shape.dimensions);
  rows.forEach((values, row) => rowOf(vectors, row).set(values));
  return { names, vectors };
}
