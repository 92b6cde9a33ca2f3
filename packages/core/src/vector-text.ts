import { InputError, quote } from './errors';
import { readLines } from './files';
import { rowOf, zeroVectors, type NamedVectors } from './vectors';

/**
 * Reads one vector a line, its name first: MIND's `.vec` (tabs), GloVe (spaces), and
 * word2vec's text format (spaces, below a line with the counts of rows and dimensions).
 */
export async function readVectorText(path: string): Promise<NamedVectors> {
  const names: string[] = [];
  const rows: Float32Array[] = [];
  let announced: { rows: number; dimensions: number } | undefined;
  await readLines(path, (line) => {
    const fields = line.trimEnd().split(line.includes('\t') ? '\t' : ' ');
    if (!announced && rows.length === 0 && /^\d+ \d+\s*$/.test(line)) {
      announced = { rows: Number(fields[0]), dimensions: Number(fields[1]) };
      return;
    }
    const dimensions = announced?.dimensions ?? rows[0]?.length ?? Math.max(1, fields.length - 1);
    // The large GloVe files have a few names with spaces in them.
    const nameFields = fields.length - dimensions;
    if (nameFields < 1 || (nameFields > 1 && Number.isFinite(Number(fields[nameFields - 1])))) {
      throw new InputError(
        `expected a name and ${dimensions} numbers, found ${fields.length - 1} values after the name.`,
      );
    }
    const row = new Float32Array(dimensions);
    for (let column = 0; column < dimensions; column++) {
      const field = fields[nameFields + column];
      row[column] = Number(field || NaN);
      if (!Number.isFinite(row[column])) throw new InputError(`expected a number, found ${quote(field)}.`);
    }
    names.push(fields.slice(0, nameFields).join(' '));
    rows.push(row);
  });
  if (rows.length === 0) throw new InputError(`${path}: the file has no vectors.`);
  if (announced && announced.rows !== rows.length) {
    throw new InputError(
      `${path}: the first line announces ${announced.rows} vectors, but ${rows.length} follow.`,
    );
  }
  const vectors = zeroVectors(rows.length, rows[0].length);
  rows.forEach((values, row) => rowOf(vectors, row).set(values));
  return { names, vectors };
}

export function checkWritableName(name: string, separator: string): string {
  if (name === '' || name.includes(separator) || /[\t\r\n]/.test(name)) {
    throw new InputError(
      `The name ${quote(name)} cannot be written: this format separates with white space.`,
    );
  }
  return name;
}

/** The lines that `readVectorText` reads, in batches. Nine digits bring every float32 back exactly. */
export function* vectorLines(
  { names, vectors }: NamedVectors,
  separator: string,
  header: string = '',
): Generator<string> {
  let batch = header;
  for (let row = 0; row < vectors.rows; row++) {
    batch += checkWritableName(names[row], separator);
    for (const value of rowOf(vectors, row)) batch += separator + value.toPrecision(9);
    batch += '\n';
    if (batch.length > 2 ** 18) {
      yield batch;
      batch = '';
    }
  }
  yield batch;
}
