import { InputError, quote } from './errors';
import { detached, readLines } from './files';
import { rowOf, zeroVectors, type NamedVectors } from './vectors';

const BLOCK_VALUES = 2 ** 20;
const MAX_DIMENSIONS = 100_000;
/** More faulty lines than this, or than one in twenty, mean another kind of file. */
const MAX_SKIPPED = 100;

export interface VectorReading {
  /** Only these are kept, so that a large file takes little time and memory. */
  isWanted?(name: string): boolean;
  /** With this, a few faulty lines are skipped, and it is told of each. */
  onSkip?(note: string): void;
}

/** Gathers vectors whose count is not known, in about the memory that they finally take. */
export class VectorCollector {
  private readonly names: string[] = [];
  private readonly blocks: Float32Array<ArrayBuffer>[] = [];
  private readonly rowsPerBlock: number;

  constructor(readonly dimensions: number) {
    this.rowsPerBlock = Math.ceil(BLOCK_VALUES / dimensions);
  }

  add(name: string, values: ArrayLike<number>): void {
    const place = (this.names.push(detached(name)) - 1) % this.rowsPerBlock;
    if (place === 0) this.blocks.push(new Float32Array(this.rowsPerBlock * this.dimensions));
    this.blocks[this.blocks.length - 1].set(values, place * this.dimensions);
  }

  build(): NamedVectors {
    const vectors = zeroVectors(this.names.length, this.dimensions);
    this.blocks.forEach((block, index) => {
      const first = index * this.rowsPerBlock * this.dimensions;
      vectors.data.set(block.subarray(0, vectors.data.length - first), first);
      // This frees it at once.
      block.buffer.transfer(0);
    });
    return { names: this.names, vectors };
  }
}

function countOf(separator: string, line: string): number {
  let count = 0;
  for (let index = 0, code = separator.charCodeAt(0); index < line.length; index++)
    count += Number(line.charCodeAt(index) === code);
  return count;
}

function parseLine(line: string, separator: string, dimensions: number): { name: string; values: number[] } {
  const fields = line.split(separator);
  // The large GloVe files have a few names with spaces in them.
  const nameFields = fields.length - dimensions;
  if (nameFields < 1 || (nameFields > 1 && Number.isFinite(Number(fields[nameFields - 1]))))
    throw new InputError(
      `expected a name and ${dimensions} numbers, found ${fields.length - 1} values after the name.`,
    );
  const values = fields.slice(nameFields).map((field) => Number(field || NaN));
  const odd = values.findIndex((value) => !Number.isFinite(Math.fround(value)));
  if (odd >= 0) throw new InputError(`expected a number, found ${quote(fields[nameFields + odd])}.`);
  return { name: fields.slice(0, nameFields).join(' '), values };
}

/**
 * Reads one vector a line, its name first: MIND's `.vec` (tabs), GloVe (spaces), and
 * word2vec's text format (spaces, below a line with the counts of rows and dimensions).
 */
export async function readVectorText(
  path: string,
  { isWanted, onSkip }: VectorReading = {},
): Promise<NamedVectors> {
  let collector: VectorCollector | undefined;
  let announced: number | undefined;
  let count = 0;
  const faults: InputError[] = [];
  await readLines(path, (text, number) => {
    const [line, separator] = [text.trimEnd(), text.includes('\t') ? '\t' : ' '];
    const header = collector ? null : /^(\d+) ([1-9]\d*)$/.exec(line);
    const { dimensions } = (collector ??= new VectorCollector(
      Number(header?.[2] ?? Math.max(1, countOf(separator, line))),
    ));
    if (dimensions > MAX_DIMENSIONS)
      throw new InputError(`the vectors have more than the limit of ${MAX_DIMENSIONS} dimensions.`);
    if (header) return void (announced = Number(header[1]));
    count++;
    if (
      isWanted &&
      !isWanted(line.slice(0, line.indexOf(separator))) &&
      countOf(separator, line) === dimensions
    )
      return;
    try {
      const { name, values } = parseLine(line, separator, dimensions);
      if (isWanted?.(name) !== false) collector.add(name, values);
    } catch (error) {
      if (!onSkip || faults.push(InputError.at(path, number, (error as Error).message)) > MAX_SKIPPED)
        throw error;
    }
  });
  if (faults.length > Math.max(1, count / 20) || faults.length === count)
    throw faults[0] ?? new InputError(`${path}: the file has no vectors.`);
  if (announced !== undefined && announced !== count && announced !== count - faults.length)
    throw new InputError(`${path}: the first line announces ${announced} vectors, but ${count} follow.`);
  for (const { message } of faults) onSkip?.(`${message} That line is skipped.`);
  return (collector as VectorCollector).build();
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
