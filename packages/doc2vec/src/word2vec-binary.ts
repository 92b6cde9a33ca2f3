import {
  checkWritableName,
  InputError,
  MAX_LINE_LENGTH,
  readChunks,
  rowOf,
  VectorCollector,
  type VectorReading,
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

export async function readBinary(path: string, { isWanted }: VectorReading): Promise<NamedVectors> {
  let collector: VectorCollector | undefined;
  let count = 0;
  let shape: { rows: number; dimensions: number } | undefined;
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of readChunks(path)) {
    rest = Buffer.concat([rest, chunk]);
    if (!shape) {
      const header = /^(\d+) ([1-9]\d*)\r?\n/.exec(rest.toString('latin1', 0, 64));
      if (!header) break;
      shape = { rows: Number(header[1]), dimensions: Number(header[2]) };
      collector = new VectorCollector(shape.dimensions);
      rest = rest.subarray(header[0].length);
    }
    const bytes = 4 * shape.dimensions;
    for (
      let space = rest.indexOf(' ');
      space >= 0 && space + bytes < rest.length;
      space = rest.indexOf(' ')
    ) {
      // Some writers end each vector with a line break, and some do not.
      const name = rest.toString('utf8', 0, space).replace(/^\n/, '');
      count++;
      if (isWanted?.(name) !== false)
        collector?.add(
          name,
          new Float32Array(new Uint8Array(rest.subarray(space + 1, space + 1 + bytes)).buffer),
        );
      rest = rest.subarray(space + 1 + bytes);
    }
    if (rest.length > MAX_LINE_LENGTH) break;
  }
  if (!shape || !collector)
    throw InputError.at(path, 1, "expected word2vec's first line: the counts of words and dimensions.");
  if (count !== shape.rows || rest.toString().trim() !== '') {
    throw new InputError(
      `${path}: expected ${shape.rows} binary vectors, found ${count}. The file is cut short, or is not word2vec's binary format.`,
    );
  }
  return collector.build();
}
